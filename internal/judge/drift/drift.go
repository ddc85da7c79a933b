// Package drift compares a source's columns with a model's profile of its training rows. It needs no label.
package drift

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/profile"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// ErrNoProfile is for a model that knows nothing of its training rows.
var ErrNoProfile = errors.New(`the model has no profile of its training rows, as it is from version 1.1 or an engine counted them; train it again, with "fetch": "all" for a remote source`)

// A Change is how one column differs from training.
type Change struct {
	Feature             string
	Index               float64 // the population stability index
	NullsThen, NullsNow float64
	Unseen              float64 // NaN for a text that is only used for its words
	IsExpected          bool    // the note only says that time has passed

	nullsThen, nullsNow part
	notes               []string // of the other values
}

// Note says what is amiss, with the reader's word for NULL. It is "" if nothing is.
func (c *Change) Note(null string) string {
	notes := c.notes
	if c.nullsNow.differsFrom(c.nullsThen) {
		notes = slices.Concat([]string{fmt.Sprintf("%v of the rows are %s, against %v in training", c.nullsNow, null, c.nullsThen)}, notes)
	}
	return strings.Join(notes, "; ")
}

// Measure reads the source once, in constant memory. The most changed column comes first.
func Measure(m *predict.Model, source stream.Source, threads int) ([]Change, error) {
	h := m.Header
	if h.IsImported() {
		return nil, errors.New("the model was imported, so it has no profile of its training rows; train one here on those rows, and pass that")
	} else if h.Profile == nil {
		return nil, ErrNoProfile
	}
	var tallies []*tally
	var tested []int
	for i := range h.Profile.Columns {
		then := &h.Profile.Columns[i]
		tallies = append(tallies, newTally(h, then, m.Tested))
		tested = append(tested, then.Feature)
	}
	binding, err := schema.Bind(stream.NamesOf(source), h.Features, tested)
	if err != nil {
		return nil, fmt.Errorf("the model tests a feature that is missing (pass NULL if it is unknown): %w", err)
	} else if tested == nil {
		return nil, nil
	}
	present := slices.DeleteFunc(slices.Clone(tallies), func(t *tally) bool { return !slices.Contains(binding.Features, t.then.Feature) })
	queue := stream.NewQueue(threads, func(cells []value.Value) error {
		for column, t := range present {
			for i := column; i < len(cells); i += len(present) {
				t.add(cells[i])
			}
		}
		return nil
	})
	rows := 0
	err = stream.Each(source, binding.Columns, func(cells []value.Value) error {
		rows++
		queue.Put(cells)
		return nil
	})
	if err = cmp.Or(queue.Close(), err); err != nil {
		return nil, err
	} else if rows == 0 {
		return nil, errors.New("the source is empty")
	}
	var changes []Change
	for _, t := range tallies {
		changes = append(changes, t.change(rows))
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(b.Index, a.Index) })
	return changes, nil
}

func (t *tally) change(rows int) Change {
	then, now := append(slices.Clone(t.then.Counts), t.then.Nulls), append(slices.Clone(t.counts), t.nulls(rows))
	now[len(t.counts)-1] += t.unreadable
	nullsNow := now[len(now)-1]
	if s, found := t.surge(); found && !s.isListed { // so it gets a bin of its own
		rest := len(t.counts) - 1
		then[rest], now[rest] = then[rest]-s.was.some, now[rest]-s.is.some
		then, now = append(then, s.was.some), append(now, s.is.some)
	}
	c := Change{
		Feature: t.feature.Name, Index: stabilityIndex(then, now), Unseen: float64(max(t.unseen, t.newCodes+t.unreadable)) / float64(rows),
		NullsThen: float64(t.then.Nulls) / float64(total(then)), NullsNow: float64(nullsNow) / float64(rows),
	}
	if profile.IsOfLengths(t.feature) {
		c.Unseen = math.NaN()
	}
	c.nullsThen, c.nullsNow = part{t.then.Nulls, total(then)}, part{t.nulls(rows), rows}
	c.notes = t.notes()
	c.IsExpected = len(c.notes) == 1 && t.hasLaterDates() && !t.isFarAhead() && !c.nullsNow.differsFrom(c.nullsThen)
	return c
}

func (t *tally) nulls(rows int) int { return rows - total(t.counts) - t.unreadable }

func total(counts []int) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

// stabilityIndex gives each bin half a row more, so that an empty one has a logarithm.
func stabilityIndex(then, now []int) (index float64) {
	share := func(counts []int, bin int) float64 {
		return (float64(counts[bin]) + 0.5) / (float64(total(counts)) + 0.5*float64(len(counts)))
	}
	for bin := range then {
		index += (share(now, bin) - share(then, bin)) * math.Log(share(now, bin)/share(then, bin))
	}
	return index
}
