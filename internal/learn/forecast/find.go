package forecast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An unfit is why a table cannot be read as series. It is only an error where the options say that it is series.
type unfit struct{ error }

func unfitf(format string, args ...any) error { return unfit{fmt.Errorf(format, args...)} }

// Find reads a table as time series, if the options name them or it plainly holds some. Otherwise it returns nil, and leaves the rows as they were.
func Find(ctx context.Context, space *spill.Space, rows *ingest.Result, o *options.Options) (*Panel, error) {
	if rows.Time == nil || rows.Label.Kind == schema.Categorical {
		return nil, nil
	}
	work.Phase(ctx, "finding the series")
	own := space.Sub(space.Threads)
	named := o.Series
	if named == nil && len(rows.Features) == 0 { // so the times are all that there is to learn from
		named = []string{}
	}
	p, err := find(ctx, own, rows, named)
	if _, isUnfit := errors.AsType[unfit](err); named == nil && (isUnfit || err == nil && !p.looksLikeSeries()) {
		own.Close()
		return nil, nil
	}
	return p, err
}

// fewestTimes leaves a backtest some to learn from, and one to forecast.
const fewestTimes = 4

func find(ctx context.Context, space *spill.Space, rows *ingest.Result, named []string) (*Panel, error) {
	name := suggest.Quote(rows.Time.Name)
	if rows.Time.Kind == schema.Categorical || rows.Time.IsClock() {
		return nil, unfitf(`a forecast needs dates or numbers in %s, which holds %s; write each period as the date of its first day`, name, value.Describe(rows.TimeExample))
	}
	rows = byTheClock(rows)
	times := distinctNumbers(&rows.Time.Values)
	if len(times) < fewestTimes {
		return nil, unfitf(`a forecast needs %d different times or more, and %s has %d`, fewestTimes, name, len(times))
	}
	calendar, isEven := findCalendar(&rows.Time.Feature, times)
	if areWeeksInDigits(&rows.Time.Feature, times) {
		return nil, unfitf(`a forecast cannot count the weeks in %s, such as %s; write each week as the date of its first day`, name, value.Describe(rows.TimeExample))
	} else if !isEven {
		return nil, unfitf(`a forecast needs evenly spaced times, and those in %s are not; add up the rows of each day or hour in the source's query, with GROUP BY`, name)
	}
	calendar.Example = rows.TimeExample

	names := stream.NewNames("", schema.NamesOf(rows.Schema().Features))
	keys, areFound := []int{}, true
	for _, name := range named {
		keys = append(keys, names.Index(name))
	}
	if named == nil {
		keys, areFound = findKeys(rows, times)
	}
	if !areFound || slices.ContainsFunc(keys, func(key int) bool { return hasOddNumbers(rows.Features[key]) }) {
		return nil, unfitf("no columns tell the series apart")
	}
	table, timeColumn, keys := arrange(rows, keys, names.Index(rows.Time.Name))
	p, err := newPanel(ctx, space, table, layout{calendar: calendar, timeColumn: timeColumn, keys: keys})
	if err != nil {
		return nil, err
	}
	p.dropFixedColumns()
	p.warnOfEnds()
	return p, nil
}

// byTheClock returns rows whose times are those that the clock showed, if they have an offset. A shop opens at nine in summer as in winter.
func byTheClock(rows *ingest.Result) *ingest.Result {
	if rows.Time.Local == nil {
		return rows
	}
	table, columns, time := *rows, *rows.Columns, &dataset.Column{Feature: rows.Time.Feature, Values: *rows.Time.Local}
	time.Traits = time.Traits&^(schema.AsWritten|schema.OtherZone) | schema.IgnoresZone
	table.Columns, table.Time, columns.Tags[dataset.Group], columns.Features = &columns, time, &time.Values, slices.Clone(rows.Features)
	if i := slices.IndexFunc(rows.Features, func(c *dataset.Column) bool { return c.Name == time.Name }); i >= 0 {
		columns.Features[i] = time
	}
	return &table
}

// hasOddNumbers reports whether a column has numbers that cannot be kept as whole ones.
func hasOddNumbers(column *dataset.Column) bool {
	isOdd := func(x float64) bool { return isFraction(x) || math.Abs(x) >= 1<<53 }
	return column.Kind != schema.Categorical && slices.ContainsFunc(distinctNumbers(&column.Values), isOdd)
}

// arrange returns a table that has the time and the keys among its features, and says where. timeColumn is −1 if the time is no feature yet.
func arrange(rows *ingest.Result, keys []int, timeColumn int) (*ingest.Result, int, []int) {
	table, columns := *rows, *rows.Columns
	table.Columns, columns.Features, table.Uses = &columns, slices.Clone(rows.Features), slices.Clone(rows.Uses)
	for i, column := range columns.Features {
		// Numbers stay numbers, so that every fit reads a column alike.
		table.Uses[i].HasStatistics = table.Uses[i].HasStatistics && column.Kind == schema.Categorical
	}
	for _, key := range keys {
		columns.Features[key], table.Uses[key] = asKey(columns.Features[key])
	}
	if timeColumn < 0 {
		timeColumn = len(columns.Features)
		columns.Features, table.Uses = append(columns.Features, rows.Time), append(table.Uses, ingest.Use{})
	}
	table.Uses[timeColumn] = ingest.Use{OfSeries: true, IsListed: true, HasParts: rows.Time.Kind == schema.Date}
	return &table, timeColumn, keys
}

// looksLikeSeries reports whether the usual series is long, and mostly has a row at each step.
func (p *Panel) looksLikeSeries() bool {
	var lengths []int
	neighbours := 0
	for _, h := range p.histories {
		rows := 1
		for i := 1; i < len(h.values); i++ {
			rows += int(value.Bool(isKnown(h.values[i])).Int())
			neighbours += int(value.Bool(isKnown(h.values[i]) && isKnown(h.values[i-1])).Int())
		}
		lengths = append(lengths, rows)
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2] >= fewSteps && 3*neighbours >= p.Len()
}

// dropFixedColumns leaves out those that never change within a series, such as a store's region. The series'
// own past says all that they could, and tree_forecast would have to be told them.
func (p *Panel) dropFixedColumns() {
	for column := len(p.Features) - 1; column >= 0; column-- {
		if p.Uses[column].IsListed || !p.isFixed(column) {
			continue
		}
		p.Features, p.Uses = slices.Delete(p.Features, column, column+1), slices.Delete(p.Uses, column, column+1)
		for i, key := range p.keys {
			p.keys[i] -= int(value.Bool(key > column).Int())
		}
		p.timeColumn -= int(value.Bool(p.timeColumn > column).Int())
	}
}

func (p *Panel) isFixed(column int) bool {
	first, isSeen := make([]float64, len(p.histories)), make([]bool, len(p.histories))
	for chunk := range spill.Zip(p.numbers, &p.Features[column].Values) {
		for i, number := range chunk[0] {
			if s := int(number); !isSeen[s] {
				first[s], isSeen[s] = chunk[1][i], true
			} else if cmp.Compare(first[s], chunk[1][i]) != 0 {
				return false
			}
		}
	}
	return true
}

// warnOfEnds names the series that may only be late, and those that a mistyped date has left behind.
func (p *Panel) warnOfEnds() {
	ended, lately, latest := 0, 0, math.MinInt
	for _, h := range p.histories {
		if p.isRunning(h) {
			continue
		}
		if ended, latest = ended+1, max(latest, h.last()); -h.last() <= p.horizon {
			lately++
		}
	}
	if lately > 0 || 2*ended > len(p.histories) {
		p.Warnings = append(slices.Clip(p.Warnings), fmt.Sprintf(
			"%d of the %d series have no row after %s, while the table goes on to %s. They are taken to have ended, so tree_forecast leaves them out; tree_score still predicts them.",
			ended, len(p.histories), value.Describe(p.spell(latest)), value.Describe(p.spell(0))))
	}
}

// isRunning reports whether a series' silence at the end is no more than lateness, or than its usual gaps.
func (p *Panel) isRunning(h history) bool {
	return -h.last() <= max(p.mostLate, min(2*h.longestGap(), len(h.values)/4))
}
