package predict

import "github.com/sqlite-dtree/sqlite-dtree/internal/base/work"

// A Stream predicts rows as a source yields them. A source can only be read
// from the caller's goroutine, so another routes one batch while the next is read.
//
// T is what the caller wants back with each row's answer, such as its key.
type Stream[T any] struct {
	model *Model
	read  func(row []float64, tag *T) error
	vote  *Vote

	current, ahead *load[T]
	next           int   // in current
	size           int   // of the next load
	ended          error // that read gave, which follows the rows before it
}

// A load is a batch on its way through a stream.
type load[T any] struct {
	*Batch
	tags   []T
	routed chan error // nil once that has been waited for
}

// NewStream starts predicting the rows that read encodes, up to its first error.
// read may reuse the memory that it finds in a tag.
func NewStream[T any](m *Model, read func(row []float64, tag *T) error) *Stream[T] {
	return &Stream[T]{model: m, read: read, vote: m.NewVote(), current: &load[T]{}, ahead: &load[T]{}, size: 1}
}

// Next gives a row's answer and tag, which last until the next call, or the error of read.
func (s *Stream[T]) Next() (*Vote, *T, error) {
	for s.next == len(s.current.tags) {
		if s.ended != nil && len(s.ahead.tags) == 0 {
			return nil, nil, s.ended
		}
		s.fill(s.current)
		if s.current.routed != nil || len(s.ahead.tags) > 0 {
			s.current, s.ahead = s.ahead, s.current
		}
		s.next = 0
		if err := s.current.wait(); err != nil {
			return nil, nil, err
		}
	}
	s.current.Vote(s.vote, s.next)
	s.next++
	return s.vote, &s.current.tags[s.next-1], nil
}

// fill reads a load and starts routing it. Loads start small and double, so
// that a query with a LIMIT reads little more than it returns.
func (s *Stream[T]) fill(l *load[T]) {
	if l.Batch == nil || l.Capacity() < s.size {
		l.Batch, l.tags = s.model.newBatch(s.size), make([]T, s.size)
	}
	rows := 0
	for l.tags = l.tags[:s.size]; rows < s.size && s.ended == nil; {
		s.ended = s.read(l.Row(rows), &l.tags[rows])
		if s.ended == nil {
			rows++
		}
	}
	l.tags, s.size = l.tags[:rows], min(2*s.size, s.model.batchRows())

	const worthAGoroutine = 256
	if rows*len(s.model.Trees) < worthAGoroutine {
		l.Route(rows)
		return
	}
	l.routed = make(chan error, 1)
	go func(routed chan<- error) {
		var err error
		defer func() { routed <- err }()
		defer work.Recover(&err)
		l.Route(rows)
	}(l.routed)
}

func (l *load[T]) wait() (err error) {
	if l.routed != nil {
		err, l.routed = <-l.routed, nil
	}
	return err
}
