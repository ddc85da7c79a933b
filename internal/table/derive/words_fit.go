package derive

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// Words are chosen one at a time. Each is the one that best explains what the earlier ones have
// left of the label, so that the list does not say the same thing fifty times.

const (
	// The choice is among the words that do best as whole words, and is made on a sample of the rows.
	shortlisted, mostChoosingRows = 400, 30_000
)

// A wordChoice is the sample, and what is left to explain of its labels.
type wordChoice struct {
	texts     [][]byte
	weights   []float64
	total     float64
	residuals [][]float64 // of each target, for each row
}

// A candidate is a word, and the rows that have it.
type candidate struct {
	word string
	rows []int32
	// gain is the squared error that it would save. evidence is the part of that which counts against luck.
	gain, evidence float64
}

// FitWords chooses up to that many words that tell most of the label, as far as they tell more than luck would.
// The column's categories are its texts.
func FitWords(ctx context.Context, l *Labels, column *schema.Feature, cells *spill.Numbers, most int) (Words, error) {
	scratch := l.Space.Memory.Sub()
	defer scratch.Close()
	c, err := l.newWordChoice(column, cells, scratch)
	if err != nil {
		return Words{}, err
	}
	w, candidates := Words{HasLength: true, Case: CaseOf(column)}, c.wholeWords(l.leastRows())
	if candidates == nil || l.targets == nil {
		return w, nil
	}
	least := c.luckyGain(len(candidates))
	c.rank(candidates)
	candidates = candidates[:min(len(candidates), shortlisted)]
	err = work.Each(ctx, l.Space.Threads, len(candidates), func(_, i int) error {
		candidates[i].rows = c.rowsContaining([]byte(candidates[i].word))
		return nil
	})
	for ; err == nil && len(w.List) < most && len(candidates) > 0; err = ctx.Err() {
		c.rank(candidates)
		best := slices.IndexFunc(candidates, func(word candidate) bool { return word.evidence > least })
		if best < 0 {
			break
		}
		c.explainBy(candidates[best].rows)
		w.List = append(w.List, candidates[best].word)
		candidates = slices.Delete(candidates, best, best+1)
	}
	return w, err
}

// HasTellingWord reports whether some word tells more of the label than luck would, but for one time in a hundred.
func HasTellingWord(l *Labels, column *schema.Feature, cells *spill.Numbers) (bool, error) {
	const tables = 100
	scratch := l.Space.Memory.Sub()
	defer scratch.Close()
	c, err := l.newWordChoice(column, cells, scratch)
	if err != nil {
		return false, err
	}
	candidates := c.wholeWords(l.leastRows())
	c.rank(candidates)
	least := c.luckyGain(tables * len(candidates))
	return slices.ContainsFunc(candidates, func(word candidate) bool { return word.evidence > least }), nil
}

// newWordChoice takes the first rows, which are as good as random. A group counts as one row.
func (l *Labels) newWordChoice(column *schema.Feature, cells *spill.Numbers, memory *budget.Account) (*wordChoice, error) {
	const bytesPerByte = 8 // for a text, its words and their lists of rows
	c := &wordChoice{residuals: make([][]float64, len(l.targets))}
	var groups []uint64
	var cursor spill.Cursor
	groupRows, place := map[uint64]float64{}, -1
	for row := range l.rows(cells) {
		place++
		if len(c.texts) == mostChoosingRows {
			break
		} else if math.IsNaN(row.cell) {
			continue
		}
		text, group := l.wordsToKeep(CaseOf(column), &column.Categories[int(row.cell)], nil), uint64(place)
		if l.Groups != nil {
			group = math.Float64bits(cursor.At(l.Groups, place))
		}
		groupRows[group]++
		c.texts, c.weights, groups = append(c.texts, text), append(c.weights, row.weight), append(groups, group)
		for i := range l.targets {
			c.residuals[i] = append(c.residuals[i], l.deviation(&l.targets[i], row.label))
		}
		if err := memory.Grow(int64(len(text) + bytesPerByte*min(len(text), mostTextBytes) + 8*len(l.targets) + 100)); err != nil {
			return nil, err
		}
	}
	for row, group := range groups {
		c.weights[row] /= groupRows[group]
		c.total += c.weights[row]
	}
	c.explainBy(nil)
	return c, nil
}

// wholeWords lists the words that have that many rows or more.
func (c *wordChoice) wholeWords(leastRows int) (candidates []candidate) {
	rowsOf := map[string][]int32{}
	for row, text := range c.texts {
		for word := range wordsOf(text) {
			if rows := rowsOf[string(word)]; rows == nil || rows[len(rows)-1] != int32(row) {
				rowsOf[string(word)] = append(rows, int32(row))
			}
		}
	}
	for word, rows := range rowsOf {
		if len(rows) >= leastRows {
			candidates = append(candidates, candidate{word: word, rows: rows})
		}
	}
	return candidates
}

func (c *wordChoice) rowsContaining(word []byte) (rows []int32) {
	for row, text := range c.texts {
		if bytes.Contains(text, word) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// luckyGain is about the most that the best of so many words gains on noise: the tail of χ².
func (c *wordChoice) luckyGain(words int) float64 {
	variance := 0.0
	for _, residuals := range c.residuals {
		for row, r := range residuals {
			variance += c.weights[row] * r * r / c.total
		}
	}
	freedom, surprise := max(1, float64(len(c.residuals)-1)), math.Log(float64(words))
	return variance / freedom * (2*surprise + 2*math.Sqrt((freedom-1)*surprise) + freedom - 1)
}

// sumOver is the weighted sum of some rows' numbers, and their weight.
func (c *wordChoice) sumOver(rows []int32, numbers []float64) (sum, weight float64) {
	for _, row := range rows {
		sum, weight = sum+c.weights[row]*numbers[row], weight+c.weights[row]
	}
	return sum, weight
}

// rank sorts candidates by the squared error that each would save. Of equals the longer word is first.
func (c *wordChoice) rank(candidates []candidate) {
	for i := range candidates {
		candidates[i].gain, candidates[i].evidence = 0, 0
	}
	for _, residuals := range c.residuals {
		var squares, cubes float64
		for row, r := range residuals {
			squares, cubes = squares+c.weights[row]*r*r, cubes+c.weights[row]*r*r*r
		}
		for i := range candidates {
			word := &candidates[i]
			sum, weight := c.sumOver(word.rows, residuals)
			if len(word.rows) == len(c.texts) || weight >= c.total || squares == 0 {
				continue
			}
			share := weight / c.total
			gain := sum * sum / (weight * (1 - share))
			jump := cubes / squares * (1 - 2*share)
			word.gain += gain
			word.evidence += gain * tailDiscount(jump*sum/(squares*share*(1-share)))
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(float32(b.gain/c.total), float32(a.gain/c.total)), len(b.word)-len(a.word), strings.Compare(a.word, b.word))
	})
}

// tailDiscount allows for a rare class or a long-tailed label, where luck gives a rare word large sums far
// more often than the normal curve says. It is the Poisson tail's exponent over the normal one's (Bennett, 1962),
// for a sum that is that many times its variance over its typical jump.
func tailDiscount(u float64) float64 {
	if u < 1e-3 {
		return 1
	}
	return 2 * ((1+u)*math.Log1p(u) - u) / (u * u)
}

// explainBy takes from each residual the mean of its side: some rows, or all the others.
func (c *wordChoice) explainBy(rows []int32) {
	all := ints.UpTo(int32(len(c.texts)))
	for _, residuals := range c.residuals {
		whole, _ := c.sumOver(all, residuals)
		sum, weight := c.sumOver(rows, residuals)
		others := (whole - sum) / (c.total - weight)
		for row := range residuals {
			residuals[row] -= others
		}
		for _, row := range rows {
			residuals[row] -= sum/weight - others
		}
	}
}
