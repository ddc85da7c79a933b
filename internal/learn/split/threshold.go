package split

import "math"

// The best threshold is found exactly, without scoring most cuts. One pass
// counts the sorted rows in blocks. The criterion then bounds what any cut
// inside a block could gain; a block that cannot beat the best cut so far is
// skipped, and any other is halved until it is small enough to try cut by cut.

// fewRows is the size of a block whose cuts cost less to try than to bound.
const fewRows = 12

// A sweep is one search over a feature's values, with NULL on one side.
type sweep struct {
	*Finder
	entries   []Entry // without the NULLs
	nullLeft  bool
	direction int8    // of a monotone feature
	floor     float64 // no cut that gains less can matter
	best      Split
	bestLeft  float64 // the weight on its left
}

func (f *Finder) bestThreshold(entries []Entry, direction int8, toBeat float64) Split {
	present := NullStart(entries)
	penalty := f.rule.thresholdPenalty(f.node, entries)
	s := sweep{Finder: f, entries: entries[:present], direction: direction, best: noSplit}
	s.floor = max(toBeat, f.rule.breakEven(f.node, penalty))

	ends, prefixes := s.countBlocks()
	s.searchBlocks(ends, prefixes)
	if present < len(entries) {
		// NULL may also be split off alone, or go left.
		s.try(present, f.nth(prefixes, len(ends)))
		nulls := f.stats(1)
		f.targets.Count(nulls, entries[present:])
		for i := range len(ends) + 1 {
			f.nth(prefixes, i).add(nulls)
		}
		s.nullLeft = true
		s.searchBlocks(ends, prefixes)
	}
	s.best.Penalty, s.best.Information = penalty, f.information(s.bestLeft)
	return s.best
}

// countBlocks parts the entries into blocks that end between values. It gives
// each block's end, and the stats before each block and after the last.
func (s *sweep) countBlocks() (ends []int, prefixes Stats) {
	const mostFloats = 1 << 22
	n := len(s.entries)
	size := max(fewRows, min(int(2*math.Sqrt(float64(n))), 512), n/(mostFloats/len(s.node.Stats)))
	ends = s.ends[:0]
	for end := 0; end < n; {
		end = RunEnd(s.entries, min(end+size, n)-1)
		ends = append(ends, end)
	}
	s.ends, prefixes = ends, s.stats(len(ends)+1)
	start := 0
	for i, end := range ends {
		after := s.nth(prefixes, i+1)
		copy(after, s.nth(prefixes, i))
		s.targets.Count(after, s.entries[start:end])
		start = end
	}
	return ends, prefixes
}

func (s *sweep) searchBlocks(ends []int, prefixes Stats) {
	// The cuts between blocks come first, to give the bounds a gain to beat.
	for i, end := range ends[:len(ends)-1] {
		s.try(end, s.nth(prefixes, i+1))
	}
	start := 0
	for i, end := range ends {
		s.search(start, end, s.nth(prefixes, i), s.nth(prefixes, i+1))
		start = end
	}
}

// search tries the cuts inside entries[start:end], given the stats up to each end.
func (s *sweep) search(start, end int, from, to Stats) {
	entries := s.entries
	if entries[start].Rank == entries[end-1].Rank {
		return
	}
	if end-start > fewRows/2 {
		margin := 1e-9 * (s.node.Impurity + math.Abs(s.cost) + s.floor) // far above the bound's rounding
		if s.cost-s.rule.Criterion.LeastSplitCost(from, to, s.node.Stats) < s.floor-margin {
			return
		}
	}
	mark := s.used
	left := s.stats(1)
	copy(left, from)
	if end-start <= fewRows {
		for cut := start + 1; cut < end; cut++ {
			s.targets.Add(left, entries[cut-1].Row)
			if entries[cut-1].Rank != entries[cut].Rank {
				s.try(cut, left)
			}
		}
	} else {
		middle := (start + end) / 2
		s.targets.Count(left, entries[start:middle])
		if entries[middle-1].Rank != entries[middle].Rank {
			s.try(middle, left)
		}
		s.search(start, middle, from, left)
		s.search(middle, end, left, to)
	}
	s.used = min(s.used, mark)
}

// try scores one cut. Of equal cuts the lowest wins, with NULL left if it ties too.
func (s *sweep) try(cut int, left Stats) {
	gain := s.gain(left)
	if gain < s.floor-2*s.tie || gain < s.best.Gain-s.tie {
		return
	}
	direction := s.direction
	if cut == len(s.entries) {
		direction = 0 // NULL is neither above nor below a number
	}
	if (gain > s.best.Gain+s.tie || cut <= s.best.Cut) && s.allows(left) && s.isMonotone(left, direction) {
		s.best.Gain, s.best.Cut, s.best.NullLeft = gain, cut, s.nullLeft
		s.bestLeft, s.floor = s.rule.Criterion.Weight(left), max(s.floor, gain)
	}
}
