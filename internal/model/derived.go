package model

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// The kinds of deriver, as they are stored.
const (
	storedDates = iota
	storedStatistics
	storedWords
	storedScores
)

func (w *writer) derivations(h *Header, list []*schema.Derivation) {
	w.count(len(list))
	for _, d := range list {
		w.count(d.Column)
		w.flag(h.Features[d.Column].IsWithheld)
		switch deriver := d.Deriver.(type) {
		case derive.Dates:
			w.count(storedDates)
			writeList(w, deriver.Parts, func(part derive.Part) { w.count(int(part)) })
		case *derive.Statistics:
			w.count(storedStatistics)
			w.numbers(deriver.Numbers)
			writeList(w, deriver.List, func(s derive.Statistic) {
				w.count(int(s.Kind))
				w.text(s.Class)
				w.number(s.Unknown)
				w.numbers(s.Values)
			})
		case derive.Words:
			w.count(storedWords)
			writeList(w, deriver.List, w.text)
			w.flag(deriver.HasLength)
		case *derive.Scores:
			w.count(storedScores)
			writeList(w, deriver.Terms, w.text)
			writeList(w, deriver.Rarities, w.single)
			writeList(w, deriver.List, func(s derive.Score) {
				w.text(s.Class)
				w.number(s.Start)
				w.number(s.Scale)
				writeList(w, s.Weights, w.single)
			})
		}
	}
}

func (r *reader) derivations(h *Header) {
	columns := len(h.Features)
	for left := r.length(4); left > 0 && r.err == nil; left-- {
		column, isWithheld := r.below(columns), r.flag()
		if r.err != nil {
			return
		}
		plain := &h.Features[column]
		plain.IsWithheld = isWithheld
		read := [...]func(*schema.Feature) schema.Deriver{storedDates: r.dates, storedStatistics: r.statistics, storedWords: r.words, storedScores: r.scores}
		if deriver := read[r.below(len(read))](plain); r.err == nil {
			h.Features = schema.Derive(h.Features, column, deriver)
		}
		r.require(len(h.Features) <= schema.MaxWithDerived, "it has too many features")
	}
}

func (r *reader) dates(plain *schema.Feature) schema.Deriver {
	d := derive.Dates{AsWritten: plain.Traits.Has(schema.AsWritten), Parts: list(r, 1, func() derive.Part { return derive.Part(r.below(int(derive.Parts))) })}
	r.require(plain.Kind == schema.Date && 0 < len(d.Parts) && len(d.Parts) <= int(derive.Parts), "the parts of a date are impossible")
	return d
}

func (r *reader) statistics(plain *schema.Feature) schema.Deriver {
	numbers := list(r, 1, r.finite)
	statistics := list(r, 4, func() derive.Statistic {
		s := derive.Statistic{Kind: derive.StatisticKind(r.below(int(derive.Share) + 1)), Class: r.text(), Unknown: r.finite(), Values: list(r, 1, r.finite)}
		r.require(len(s.Values) == len(numbers)+len(plain.Categories), "statistics do not match their codes")
		return s
	})
	r.require(statistics != nil && plain.Kind != schema.Date && (plain.Kind == schema.Numeric) == (numbers != nil), "statistics do not fit their column")
	return derive.NewStatistics(numbers, statistics)
}

func (r *reader) words(plain *schema.Feature) schema.Deriver {
	w := derive.Words{List: list(r, 1, r.text), HasLength: r.flag(), Case: derive.CaseOf(plain)}
	r.require(plain.Kind == schema.Categorical && len(w.List) < schema.MaxWithDerived && (w.List != nil || w.HasLength), "words do not fit their column")
	return w
}

func (r *reader) scores(plain *schema.Feature) schema.Deriver {
	terms, rarities := list(r, 1, r.text), list(r, 4, r.single)
	scores := list(r, 4, func() derive.Score {
		s := derive.Score{Class: r.text(), Start: r.finite(), Scale: r.positive(), Weights: list(r, 4, r.single)}
		r.require(len(s.Weights) == len(terms), "scores do not match their terms")
		return s
	})
	r.require(plain.Kind == schema.Categorical && scores != nil && len(rarities) == len(terms), "scores do not fit their column")
	return derive.NewScores(terms, rarities, scores, derive.CaseOf(plain))
}

// checkReadable refuses a single tree with a feature that no rule could spell.
func (r *reader) checkReadable(h *Header) {
	for _, f := range h.Features[len(h.Columns()):] {
		r.require(derive.IsExpression(&f), "a single tree has statistics or scores")
	}
}
