package forecast

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Panel is a table's rows, and the same labels again as a history for each series.
type Panel struct {
	*ingest.Result
	layout
	rhythm
	times           []float64      // ascending
	numbers         *spill.Numbers // of each row's series
	histories       []history      // ascending by their keys
	unit            float64        // that their labels are divided by
	isNeverNegative bool
}

// A layout says which of a table's features make its series.
type layout struct {
	calendar   series.Calendar
	timeColumn int
	keys       []int
	isPart     bool // of a table whose repeated times have been checked
}

// A history is the labels of one series, from its first to its last. A gap is NaN.
type history struct {
	key    []int32
	first  int // position
	values []float64
}

func isKnown(x float64) bool { return !math.IsNaN(x) }

func (h history) last() int { return h.first + len(h.values) - 1 }

// at returns the label at a position, or NaN.
func (h history) at(position int) float64 {
	if position < h.first || position > h.last() {
		return math.NaN()
	}
	return h.values[position-h.first]
}

// upTo returns what was known at a position, which may be nothing.
func (h history) upTo(position int) history {
	n := max(0, min(len(h.values), position-h.first+1))
	for n > 0 && !isKnown(h.values[n-1]) {
		n--
	}
	h.values = h.values[:n]
	return h
}

// latest returns at most that many of the last steps.
func (h history) latest(steps int) history {
	skipped := max(0, len(h.values)-steps)
	for !isKnown(h.values[skipped]) {
		skipped++
	}
	h.first, h.values = h.first+skipped, h.values[skipped:]
	return h
}

func newPanel(ctx context.Context, space *spill.Space, rows *ingest.Result, l layout) (*Panel, error) {
	facts, time := dataset.Measure(ctx, rows.Schema(), rows.Columns), rows.Features[l.timeColumn]
	p := &Panel{Result: rows, layout: l, times: distinctNumbers(&time.Values), unit: facts.Scale(), isNeverNegative: facts.LeastLabel >= 0}
	p.calendar.Latest = p.times[len(p.times)-1]
	if max(-facts.LeastLabel, facts.MostLabel) > 1e280 {
		return nil, fmt.Errorf("%s holds numbers too large to boost; divide it by a constant", suggest.Quote(rows.Label.Name))
	}
	if err := p.numberSeries(space); err != nil {
		return nil, err
	}
	if err := p.fillHistories(ctx, space); err != nil {
		return nil, err
	}
	if p.rhythm = rhythmOf(p.calendar, &time.Feature, p.steps()); p.calendar.Unit == series.Encoded && time.Kind != schema.Date {
		p.season = findSeason(p.histories, p.steps())
		p.horizon, p.reach = max(p.horizon, p.season), max(p.reach, p.season)
	}
	return p, nil
}

// steps counts those from the first time to the last.
func (p *Panel) steps() int { return 1 - int(p.calendar.Position(p.times[0])) }

// numberSeries finds the keys that the rows have, and numbers them in their order.
func (p *Panel) numberSeries(space *spill.Space) error {
	const seriesBytes = 300
	columns := []*spill.Numbers{&p.Label.Values}
	for _, key := range p.keys {
		columns = append(columns, &p.Features[key].Values)
	}
	byKey, key, spelled := map[string]int{}, make([]int32, len(p.keys)), []byte{}
	p.numbers = p.Label.Values.NewSibling()
	for chunk := range spill.Zip(columns...) {
		before := len(p.histories)
		for row := range chunk[0] {
			spelled = spelled[:0]
			for i := range key {
				key[i] = series.CodeOf(chunk[1+i][row])
				spelled = binary.LittleEndian.AppendUint32(spelled, uint32(key[i]))
			}
			number, isKnown := byKey[string(spelled)]
			if !isKnown {
				number, byKey[string(spelled)] = len(p.histories), len(p.histories)
				p.histories = append(p.histories, history{key: slices.Clone(key), first: len(p.histories)})
			}
			p.numbers.Append(float64(number))
		}
		if err := space.Memory.Reserve(seriesBytes * int64(len(p.histories)-before)); err != nil {
			return err
		}
	}
	slices.SortFunc(p.histories, func(a, b history) int { return slices.Compare(a.key, b.key) })
	sorted := make([]float64, len(p.histories))
	for place, h := range p.histories {
		sorted[h.first] = float64(place) // first still holds the number that it was found as
	}
	p.numbers.Update(func(_ int, numbers []float64) {
		for i, number := range numbers {
			numbers[i] = sorted[int(number)]
		}
	})
	return space.Memory.Reserve(p.numbers.Bytes())
}

// A cell is a row's place in a panel.
type cell struct{ series, position int }

// cells yields each row's cell and label, in order.
func (p *Panel) cells() iter.Seq2[cell, float64] {
	return func(yield func(cell, float64) bool) {
		positions := map[float64]int{}
		for _, time := range p.times {
			positions[time] = int(p.calendar.Position(time))
		}
		for chunk := range spill.Zip(p.numbers, &p.Features[p.timeColumn].Values, &p.Label.Values) {
			for i, number := range chunk[0] {
				if !yield(cell{int(number), positions[chunk[1][i]]}, chunk[2][i]) {
					return
				}
			}
		}
	}
}

func (p *Panel) fillHistories(ctx context.Context, space *spill.Space) error {
	firsts, lasts := make([]int, len(p.histories)), slices.Repeat([]int{math.MinInt}, len(p.histories))
	for c := range p.cells() {
		firsts[c.series], lasts[c.series] = min(firsts[c.series], c.position), max(lasts[c.series], c.position)
	}
	steps := 0
	for s := range firsts {
		steps += lasts[s] - firsts[s] + 1
	}
	const stepsPerRow, fewSteps, stepBytes = 50, 100_000, 8 + 3*4 + 1 // a label, the part of it that each of three fits explains, and whether it is drawn
	if steps > max(fewSteps, stepsPerRow*p.Len()) {
		return unfitf(`the series have a row at under one in %d of their steps, which are %s; add up the rows of longer periods in the source's query`,
			stepsPerRow, p.calendar.Span(&p.Features[p.timeColumn].Feature, 1))
	}
	if err := cmp.Or(ctx.Err(), space.Memory.Reserve(stepBytes*int64(steps))); err != nil {
		return err
	}
	for s := range p.histories {
		p.histories[s].first, p.histories[s].values = firsts[s], slices.Repeat([]float64{math.NaN()}, lasts[s]-firsts[s]+1)
	}
	repeated, repeats := map[cell][]float64{}, 0
	for c, label := range p.cells() {
		h := &p.histories[c.series]
		if x := &h.values[c.position-h.first]; !isKnown(*x) {
			*x = label / p.unit
			continue
		}
		if repeats++; repeats > int(mostRepeats*float64(p.Len())) && !p.isPart {
			return unfitf(`a series has several rows for %s; add them up in the source's query with GROUP BY, or list in "series" all columns that tell them apart`,
				value.Describe(p.spell(c.position)))
		}
		repeated[c] = append(repeated[c], label/p.unit)
	}
	p.averageRepeats(repeated)
	return nil
}

func (p *Panel) spell(position int) value.Value {
	return p.calendar.Spell(&p.Features[p.timeColumn].Feature, position)
}

// averageRepeats is given the further labels of the cells that have several rows.
func (p *Panel) averageRepeats(repeated map[cell][]float64) {
	latest := math.MinInt
	for c, labels := range repeated {
		h := &p.histories[c.series]
		labels = slices.Sorted(slices.Values(append(labels, h.at(c.position)))) // so that the order of the rows cannot matter
		h.values[c.position-h.first], latest = info.Total(labels)/float64(len(labels)), max(latest, c.position)
	}
	if len(repeated) > 0 {
		p.Warnings = append(slices.Clip(p.Warnings), fmt.Sprintf(
			"A few times, such as %s, have several rows of one series, whose mean was taken. If those should be added up, do so in the source's query.", value.Describe(p.spell(latest))))
	}
}

// Part is the panel of some of the rows. It lasts until the space is closed.
func (p *Panel) Part(ctx context.Context, space *spill.Space, draw dataset.Draw) (*Panel, error) {
	rows, err := p.draw(ctx, space, draw)
	if err != nil {
		return nil, err
	}
	l := p.layout
	l.isPart = true
	return newPanel(ctx, space, rows, l)
}

func (p *Panel) draw(ctx context.Context, space *spill.Space, draw dataset.Draw) (*ingest.Result, error) {
	drawn, err := p.Draw(ctx, space, draw)
	if err != nil {
		return nil, err
	}
	return &ingest.Result{Columns: drawn.(*dataset.Columns), Uses: p.Uses}, nil
}

// KeyNames lists the columns that name a series. It is not nil.
func (p *Panel) KeyNames() []string {
	names := []string{}
	for _, key := range p.keys {
		names = append(names, p.Features[key].Name)
	}
	return names
}

// KnownAhead lists the features that are neither the time nor a key.
func (p *Panel) KnownAhead() (columns []*dataset.Column) {
	for i, column := range p.Features {
		if !p.Uses[i].OfSeries {
			columns = append(columns, column)
		}
	}
	return columns
}

// Folding holds out the last stretches of time, each as long as such series are usually forecast.
func (p *Panel) Folding() fold.Scheme { return fold.Latest{Times: p.times, Horizon: p.horizon} }

// ColumnsOf returns the rows with just the plain columns of a model that was fitted to them.
func (p *Panel) ColumnsOf(m *model.Model) *dataset.Columns {
	columns, names := *p.Columns, m.ColumnNames()
	columns.Features = slices.DeleteFunc(slices.Clone(p.Features), func(c *dataset.Column) bool { return !slices.Contains(names, c.Name) })
	return &columns
}
