package model

import (
	"encoding/binary"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/profile"
)

func (w *writer) profile(p *profile.Profile) {
	w.number(p.Guess)
	*w = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(*w, p.Sum), p.Limit)
	w.count(p.Sampled)
	w.count(p.Pairs)
	writeList(w, p.Singles, func(hash uint32) { *w = binary.LittleEndian.AppendUint32(*w, hash) })
	writeList(w, p.Columns, func(c profile.Column) {
		w.count(c.Feature)
		w.count(c.Nulls)
		w.count(c.Novel)
		writeList(w, c.Codes, func(code int32) { w.count(int(code)) })
		w.numbers(c.Tops)
		writeList(w, c.Counts, w.count)
		w.number(c.Low)
		w.number(c.Median)
		w.number(c.High)
	})
}

func (r *reader) profile(h *Header) *profile.Profile {
	rows := func() int { return r.below(math.MaxInt32) }
	p := &profile.Profile{Guess: r.finite()}
	p.Sum, p.Limit, p.Sampled, p.Pairs = r.littleEndian(8), r.littleEndian(8), rows(), rows()
	p.Singles = list(r, 4, func() uint32 { return uint32(r.littleEndian(4)) })
	last := None
	p.Columns = list(r, 9, func() profile.Column {
		c := profile.Column{Feature: r.below(len(h.Columns())), Nulls: rows(), Novel: rows()}
		r.require(c.Feature > last, "its profile is out of order")
		if last = c.Feature; r.err != nil {
			return c
		}
		categories := len(h.Features[c.Feature].Categories)
		c.Codes = list(r, 1, func() int32 { return int32(r.below(categories)) })
		c.Tops, c.Counts = list(r, 1, r.finite), list(r, 1, rows)
		c.Low, c.Median, c.High = r.finite(), r.finite(), r.finite()
		const mostBins = 100
		r.require(len(c.Counts) == len(c.Codes)+len(c.Tops)+1 && len(c.Counts) <= mostBins, "its profile's bins are impossible")
		r.require(categories == 0 || c.Codes != nil && c.Tops == nil, "its profile does not fit a column")
		return c
	})
	return p
}

func (r *reader) littleEndian(size int) uint64 {
	var bytes [8]byte
	copy(bytes[:], r.take(size))
	return binary.LittleEndian.Uint64(bytes[:])
}
