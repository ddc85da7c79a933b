package derive

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The scores are ridge regressions, fitted by coordinate descent on the dual (Hsieh and others,
// ICML 2008): each row in turn moves the weights of its own terms, as far as suits it best.
// A training row gets its score from a fit that did not see its fold.

const (
	// mostTerms is how many terms of a column are kept: the commonest.
	mostTerms = 50_000
	// mostCounted bounds the memory for finding those. Past it, the rarest terms are dropped.
	mostCounted = 1 << 21

	scoreFolds, passes, ridge = 5, 4, 1.0
)

// A corpus is the texts of some rows, as vectors.
type corpus struct {
	*Labels
	*Scores
	places  []int32   // of the terms of each text, end to end
	ends    []int     // of each text's places
	lengths []float64 // of each text's vector
	rows    []labelled
}

// FitScores keeps the scores that tell something of the label, which may be none. It also gives
// their values for each of the rows. The column's categories are its texts.
func FitScores(ctx context.Context, l *Labels, column *schema.Feature, cells *spill.Numbers) (*Scores, []*spill.Numbers, error) {
	scratch := l.Space.Memory.Sub()
	defer scratch.Close()
	const rowBytes, textBytes = 32 + 2*8, 24
	threads := min(l.Space.Threads, scoreFolds+1)
	bytes := int64(cells.Len())*int64(rowBytes+(8+4*threads)*len(l.targets)) + textBytes*int64(len(column.Categories))
	if err := scratch.Reserve(bytes); err != nil {
		return nil, nil, err
	}
	c := &corpus{Labels: l, rows: slices.AppendSeq(make([]labelled, 0, cells.Len()), l.rows(cells))}
	if err := c.read(ctx, column.Categories, CaseOf(column), scratch); err != nil {
		return nil, nil, err
	}
	if err := scratch.Reserve(4 * int64(len(c.Terms)) * int64(len(l.targets)*(threads+1))); err != nil {
		return nil, nil, err
	}
	width, final := len(l.targets), []float32(nil)
	heldOut := make([]float64, len(c.rows)*width)
	err := work.Each(ctx, threads, scoreFolds+1, func(_, fold int) error {
		weights := c.fit(ctx, fold)
		if fold == scoreFolds {
			final = weights
		}
		sums := make([]float32, width)
		for i, row := range c.rows {
			if c.foldOf(row) == fold && !math.IsNaN(row.cell) {
				c.predict(weights, int(row.cell), sums)
				for t, sum := range sums {
					heldOut[i*width+t] = float64(sum)
				}
			}
		}
		return ctx.Err()
	})
	var columns []*spill.Numbers
	for t := 0; err == nil && t < width; t++ {
		if c.isTelling(heldOut, t) {
			columns = append(columns, c.add(final, heldOut, t))
		}
	}
	return c.Scores, columns, err
}

// foldOf merges ten folds into five: neighbours in time, and otherwise by remainder, so that a few folds stay apart.
func (c *corpus) foldOf(row labelled) int {
	if c.IsInTime {
		return row.fold * scoreFolds / c.FoldCount
	}
	return row.fold % scoreFolds
}

// read chooses the terms, and makes a vector of each text.
func (c *corpus) read(ctx context.Context, texts []value.Value, letters Case, memory *budget.Account) error {
	rowsOf := make([]int32, len(texts))
	for _, row := range c.rows {
		if !math.IsNaN(row.cell) {
			rowsOf[int(row.cell)]++
		}
	}
	counts, err := c.countTerms(ctx, texts, letters, rowsOf, memory)
	if err != nil {
		return err
	}
	terms := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(int(counts[b].rows-counts[a].rows), strings.Compare(a, b)) })
	terms = slices.Sorted(slices.Values(terms[:min(len(terms), mostTerms)]))
	rarities := make([]float32, len(terms))
	for i, term := range terms {
		rarities[i] = float32(1 + math.Log(float64(len(c.rows))/float64(counts[term].rows)))
	}
	c.Scores, c.ends, c.lengths = NewScores(terms, rarities, nil, letters), make([]int, len(texts)+1), make([]float64, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		room := cap(c.places)
		if rowsOf[i] > 0 {
			c.places, c.lengths[i] = c.appendKnown(c.places, &texts[i])
		}
		c.ends[i+1] = len(c.places)
		if cap(c.places) > room {
			err = cmp.Or(ctx.Err(), memory.Grow(4*int64(cap(c.places)-room)))
		}
	}
	return err
}

type termCount struct{ rows, lastText int32 }

// countTerms counts the rows of each term that has enough, given those of each text.
func (l *Labels) countTerms(ctx context.Context, texts []value.Value, letters Case, rowsOf []int32, memory *budget.Account) (map[string]*termCount, error) {
	const termBytes = 80
	own, counts := memory.Sub(), map[string]*termCount{}
	defer own.Close()
	forgetBelow := func(rows int32) { maps.DeleteFunc(counts, func(_ string, c *termCount) bool { return c.rows < rows }) }
	var text []byte
	for i := range texts {
		if rowsOf[i] == 0 {
			continue
		}
		text = l.wordsToKeep(letters, &texts[i], text[:0])
		for term := range termsOf(text) {
			if count := counts[string(term)]; count == nil {
				counts[string(term)] = &termCount{rowsOf[i], int32(i)}
			} else if count.lastText != int32(i) {
				*count = termCount{count.rows + rowsOf[i], int32(i)}
			}
		}
		for least := int32(2); len(counts) > mostCounted; least *= 2 {
			forgetBelow(least)
		}
		if err := cmp.Or(ctx.Err(), own.GrowTo(termBytes*int64(len(counts)))); err != nil {
			return nil, err
		}
	}
	forgetBelow(int32(l.leastRows()))
	return counts, nil
}

// fit gives the weight of each term for each target, from the rows that a fold may see.
// A weight has its term's rarity in it.
func (c *corpus) fit(ctx context.Context, fold int) []float32 {
	width := len(c.targets)
	weights, duals := make([]float32, len(c.Terms)*width), make([]float32, len(c.rows)*width)
	sums := make([]float32, width)
	for range passes {
		for i, row := range c.rows {
			if math.IsNaN(row.cell) || !c.informs(c.foldOf(row), fold) || i%(1<<12) == 0 && ctx.Err() != nil {
				continue
			}
			text, slack := int(row.cell), ridge/row.weight
			c.predict(weights, text, sums)
			for t := range sums {
				dual := &duals[i*width+t]
				deviation := c.deviation(&c.targets[t], row.label)
				step := float32((deviation - float64(sums[t]) - slack*float64(*dual)) / (1 + slack))
				*dual += step
				sums[t] = step / float32(c.lengths[text])
			}
			for _, place := range c.places[c.ends[text]:c.ends[text+1]] {
				own, rarity := weights[int(place)*width:][:len(sums)], c.Rarities[place]
				for t, step := range sums {
					own[t] += step * (rarity * rarity)
				}
			}
		}
	}
	return weights
}

// predict gives a text's deviation from each target's mean.
func (c *corpus) predict(weights []float32, text int, sums []float32) {
	clear(sums)
	for _, place := range c.places[c.ends[text]:c.ends[text+1]] {
		for t, weight := range weights[int(place)*len(sums):][:len(sums)] {
			sums[t] += weight
		}
	}
	for t := range sums {
		sums[t] /= float32(c.lengths[text])
	}
}

// isTelling reports whether the held-out scores of a target go with it, beyond luck.
func (c *corpus) isTelling(heldOut []float64, t int) bool {
	var products, squares float64
	for i, row := range c.rows {
		product := row.weight * heldOut[i*len(c.targets)+t] * c.deviation(&c.targets[t], row.label)
		products, squares = products+product, squares+product*product
	}
	return products > significantZ*math.Sqrt(squares)
}

// add makes a score of one target, and its column for the training rows.
func (c *corpus) add(weights []float32, heldOut []float64, t int) *spill.Numbers {
	width, column := len(c.targets), c.NewColumn()
	s := Score{Start: c.targets[t].mean, Scale: c.Scale}
	if len(c.Label.Categories) > 2 {
		s.Class = c.className(&c.targets[t])
	}
	for place := range c.Terms {
		s.Weights = append(s.Weights, weights[place*width+t])
	}
	for i, row := range c.rows {
		if !math.IsNaN(row.cell) {
			row.cell = s.of(heldOut[i*width+t])
		}
		column.Append(row.cell)
	}
	c.List = append(c.List, s)
	return column
}
