package model

import (
	"encoding/binary"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// Section F has a forecast's series.

func (w *writer) signed(n int) { *w = binary.AppendVarint(*w, int64(n)) }

func (w *writer) forecast(f *Forecast) {
	w.count(f.Derivation.Column)
	writeList(w, f.Keys, w.count)
	w.count(int(f.Unit))
	w.number(f.Length)
	w.number(f.Latest)
	w.count(f.Day)
	w.value(f.Example)
	w.count(f.Season)
	writeList(w, f.Closed, w.count)
	w.flag(f.IsProportional)
	w.flag(f.IsNeverNegative)
	writeList(w, f.Knots, w.signed)
	w.numbers(f.Growth)
	writeList(w, f.Series, w.series)
	w.series(f.New)
}

func (w *writer) series(s series.Series) {
	writeList(w, s.Key, func(code int32) { w.signed(int(code)) })
	w.signed(s.Last)
	w.flag(s.IsRunning)
	writeList(w, s.Closed, w.count)
	for _, x := range [...]float64{s.BaseScale, s.Change, s.Spread.Noise, s.Spread.Drift} {
		w.number(x)
	}
	for _, p := range [...]series.Packed{s.Levels, s.Seasons, s.Latest} {
		w.number(p.Least)
		w.number(p.Unit)
		last := int32(0)
		for _, code := range p.Codes {
			w.signed(int(code - last))
			last = code
		}
	}
}

func (r *reader) signed() int {
	zigzag := r.below(2 * series.Farthest)
	return zigzag>>1 ^ -(zigzag & 1)
}

func (r *reader) forecast(h *Header) {
	columns := h.Columns()
	timeColumn, p := r.below(len(columns)), &series.Past{Label: h.Label.Name}
	p.Keys = list(r, 1, func() int { return r.below(len(columns)) })
	p.Calendar = series.Calendar{Unit: series.Unit(r.below(int(series.MonthDigits) + 1)), Length: r.positive(), Latest: r.finite(), Day: r.below(32), Example: r.value()}
	p.Season = r.length(2)
	p.Closed = r.phases(p.Season)
	p.IsProportional, p.IsNeverNegative = r.flag(), r.flag()
	p.Knots, p.Growth = list(r, 1, r.signed), list(r, 1, r.notNegative)
	r.require(h.IsRegression() && len(p.Closed) < p.Season && len(p.Knots) > 1 && len(p.Growth) == len(p.Knots), "its series are impossible")
	for i := 1; i < len(p.Knots); i++ {
		r.require(p.Knots[i-1] < p.Knots[i], "the knots of its series are out of order")
	}
	if r.err != nil {
		return
	}
	p.Series = list(r, len(p.Knots)+2*p.Season, func() series.Series {
		s := r.series(p)
		r.require(len(s.Key) == len(p.Keys), "a series lacks its key")
		for i := 0; i < len(s.Key) && r.err == nil; i++ {
			r.require(s.Key[i] == series.Null || 0 <= s.Key[i] && int(s.Key[i]) < len(columns[p.Keys[i]].Categories), "a series has an unknown key")
		}
		return s
	})
	p.New = r.series(p)
	r.require(p.Series != nil && slices.IsSortedFunc(p.Series, func(a, b series.Series) int { return slices.Compare(a.Key, b.Key) }), "its series are out of order")
	r.require(columns[timeColumn].Kind != schema.Categorical && len(h.Features) <= schema.MaxWithDerived-int(series.Outputs), "its times are impossible")
	if r.err == nil {
		h.AddForecast(p, timeColumn)
	}
}

func (r *reader) phases(season int) []int {
	phases := list(r, 1, func() int { return r.below(season) })
	r.require(slices.IsSorted(phases), "its phases are out of order")
	return phases
}

func (r *reader) series(p *series.Past) series.Series {
	packed := func(n int) series.Packed {
		numbers, code := series.Packed{Least: r.finite(), Unit: r.notNegative(), Codes: make([]int32, n)}, 0
		for i := range numbers.Codes {
			code += r.signed()
			r.require(0 <= code && code <= series.MostCode, "a number is out of range")
			numbers.Codes[i] = int32(code)
		}
		return numbers
	}
	return series.Series{
		Key: list(r, 1, func() int32 { return int32(r.signed()) }), Last: r.signed(), IsRunning: r.flag(),
		Closed: r.phases(p.Season), BaseScale: r.notNegative(), Change: r.notNegative(), Spread: series.Spread{Noise: r.notNegative(), Drift: r.notNegative()},
		Levels: packed(len(p.Knots)), Seasons: packed(p.Season), Latest: packed(p.Season),
	}
}
