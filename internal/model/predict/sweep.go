package predict

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A Sweep scores each row under several settings of a few features, as a partial dependence does.
//
// The other features' masks are found once for a row. A tree then has few different masks over
// all the settings, and the score only changes where its mask does.
type Sweep struct {
	*boosted
	varied   []int
	settings [][]float64 // whole rows, of which only the varied features count
	blocks   []sweptBlock
}

// A sweptBlock is a block without the varied features.
type sweptBlock struct {
	block
	runs [][]run // of each tree
}

// A run is settings that leave a tree the same leaves.
type run struct {
	first     int
	reachable uint64
}

// NewSweep is nil unless the model is boosted, and its trees alone give its answers. It may change the settings.
func (m *Model) NewSweep(varied []int, settings [][]float64) *Sweep {
	e, isBoosted := m.voting.(*boosted)
	if !isBoosted || m.Forecast != nil {
		return nil
	}
	s, ms := &Sweep{boosted: e, varied: varied, settings: settings}, e.masks()
	for _, setting := range settings {
		e.ReadUnknowns(e.Header, varied, setting)
	}
	var of bins
	of.find(ms.binnings, slices.Concat(settings...), len(settings))
	isVaried := func(f blockFeature) bool { return slices.Contains(varied, f.feature) }
	reachable := make([]words, len(settings))
	for _, whole := range ms.blocks {
		b, moving := sweptBlock{block: whole}, whole
		b.features = slices.DeleteFunc(slices.Clone(whole.features), isVaried)
		moving.features = slices.DeleteFunc(slices.Clone(whole.features), func(f blockFeature) bool { return !isVaried(f) })
		moving.findLeaves(reachable, of)
		for i, p := range b.trees {
			b.runs = append(b.runs, runsOf(reachable, p, len(e.Trees[b.first+i].splits)+1))
		}
		s.blocks = append(s.blocks, b)
	}
	return s
}

func runsOf(reachable []words, p packed, leaves int) (runs []run) {
	own := ^uint64(0) >> (64 - leaves) << p.shift
	for setting := range reachable {
		if mask := reachable[setting][p.word] & own; setting == 0 || mask != runs[len(runs)-1].reachable {
			runs = append(runs, run{setting, mask})
		}
	}
	return runs
}

// Vote shows each row's answer under each setting. The rows lie end to end, and it may change them.
func (s *Sweep) Vote(values []float64, visit func(row, setting int, v *Vote)) {
	const mostChanges = 1 << 15
	width, scores, settings := len(s.Features), len(s.Start), len(s.settings)
	atOnce := max(1, min(rowsAtOnce, mostChanges/(scores*settings)))
	// changes says how much each score changes from the setting before, by score, setting and row.
	changes, vote := make([]float64, scores*settings*atOnce), s.NewVote()
	for first := 0; first < len(values)/width; first += atOnce {
		rows := min(atOnce, len(values)/width-first)
		clear(changes)
		s.findChanges(changes, values[first*width:][:rows*width], &vote.bins)
		for row := range rows {
			copy(vote.sums, s.Start)
			largest := 0.0
			for setting := range settings {
				for score := range scores {
					vote.sums[score] += changes[(score*settings+setting)*rows+row]
				}
				if size := math.Abs(vote.sums[0]); size > largest {
					largest = size
				} else if size < largest/mostFall && s.Link == model.Identity {
					s.scoreAfresh(vote, values[(first+row)*width:][:width], setting)
					largest = math.Abs(vote.sums[0])
				}
				vote.class = model.None
				s.link(vote)
				visit(first+row, setting, vote)
			}
		}
	}
}

// A sum of changes keeps the rounding error of its largest. So a number that has fallen
// by more than this factor would lose its digits, and is scored afresh.
const mostFall = 1e4

func (s *Sweep) scoreAfresh(v *Vote, row []float64, setting int) {
	s.apply(row, setting)
	v.Predict(row)
}

func (s *Sweep) apply(row []float64, setting int) {
	for _, feature := range s.varied {
		row[feature] = s.settings[setting][feature]
	}
}

func (s *Sweep) findChanges(changes, values []float64, of *bins) {
	width, settings := len(s.Features), len(s.settings)
	rows := len(values) / width
	for row := range slices.Chunk(values, width) {
		s.ReadUnknowns(s.Header, s.categories, row)
	}
	of.find(s.masks().binnings, values, rows)
	var reachableRoom [rowsAtOnce]words
	var beforeRoom [rowsAtOnce]float64
	reachable, before := reachableRoom[:rows], beforeRoom[:rows]
	for i := range s.blocks {
		b := &s.blocks[i]
		if b.trees == nil {
			s.walk(changes[b.first%len(s.Start)*settings*rows:], s.Trees[b.first], values)
		}
		b.findLeaves(reachable, *of)
		for tree, p := range b.trees {
			clear(before)
			for _, r := range b.runs[tree] {
				own := changes[(int(p.score)*settings+r.first)*rows:][:len(reachable)]
				for row := range reachable {
					now := b.values[p.leaf(reachable[row][p.word%4]&r.reachable)]
					own[row] += now - before[row]
					before[row] = now
				}
			}
		}
	}
}

// walk is for a tree that is too large for masks.
func (s *Sweep) walk(changes []float64, t *Tree, values []float64) {
	width := len(s.Features)
	rows := len(values) / width
	for i := range rows {
		row, before := values[i*width:][:width], 0.0
		for number := range s.settings {
			s.apply(row, number)
			now := t.valueOf(row)
			changes[number*rows+i] += now - before
			before = now
		}
	}
}
