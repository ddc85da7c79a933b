package dataset

import (
	"context"
	"math/bits"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// Code is a type that holds the number of a bin. A dataset takes the narrowest that will do.
type Code interface{ uint8 | uint16 | uint32 }

// CodeBytes is the size of the narrowest Code for those bins.
func CodeBytes(bins []Bins) int {
	bytes := max(1, (bits.Len(uint(MostBins(bins)))+7)/8)
	return bytes + bytes/3 // three bytes take four
}

// Codes are the bins of a block's rows. A row's bins lie together, so that counting
// a row reads one line of the cache.
type Codes struct {
	Width, Features int // Width is the size of a Code
	byRow           []byte
	byFeature       []byte // if set, the same again a feature at a time, which is quicker to divide by
}

// ByRow is the codes, if C has their Width.
func ByRow[C Code](c Codes) []C { return spill.As[C](c.byRow) }

// At is the bin of one row's feature.
func (c *Codes) At(row int32, feature int) int {
	switch at := int(row)*c.Features + feature; c.Width {
	case 1:
		return int(c.byRow[at])
	case 2:
		return int(ByRow[uint16](*c)[at])
	default:
		return int(ByRow[uint32](*c)[at])
	}
}

// column gives a feature's codes, of which every stride-th is a row's.
func column[C Code](c Codes, feature int) (codes []C, stride int) {
	if c.byFeature == nil {
		return ByRow[C](c)[feature:], c.Features
	}
	all := spill.As[C](c.byFeature)
	return all[feature*(len(all)/c.Features):], 1
}

// A Split sends each row down the branch of its bin of one feature.
type Split struct {
	Feature  int
	Branches []uint32 // of each bin
}

// Branches notes the branch of each of some rows.
func (c Codes) Branches(s Split, rows []int32, into []uint32) {
	[...]func(Codes, Split, []int32, []uint32){1: branches[uint8], 2: branches[uint16], 4: branches[uint32]}[c.Width](c, s, rows, into)
}

func branches[C Code](c Codes, s Split, rows []int32, into []uint32) {
	codes, stride := column[C](c, s.Feature)
	for i, row := range rows {
		into[i] = s.Branches[codes[int(row)*stride]]
	}
}

// halve is for a split of two branches. It moves the second one's rows behind the
// first's, keeps the order of both, and says how many are in front.
func (c Codes) halve(s Split, rows, spare []int32) int {
	inFront := c.sift(s, rows, spare)
	copy(rows[inFront:], spare)
	return inFront
}

// sift is halve that leaves the second branch's rows in spare.
func (c Codes) sift(s Split, rows, spare []int32) int {
	return [...]func(Codes, Split, []int32, []int32) int{1: sift[uint8], 2: sift[uint16], 4: sift[uint32]}[c.Width](c, s, rows, spare)
}

// sift writes each row to both sides and advances only one, as a jump would
// be mispredicted half the time.
func sift[C Code](c Codes, s Split, rows, spare []int32) int {
	codes, stride := column[C](c, s.Feature)
	spare, branches, done, behind := spare[:len(rows)], s.Branches, 0, 0
	if c.Width == 1 && stride == 1 {
		done, behind = siftQuickly(spill.As[uint8](codes), branches, rows, spare)
	}
	for i := done; i < len(rows); i++ {
		row := rows[i]
		rows[i-behind], spare[behind] = row, row
		behind += int(branches[codes[int(row)*stride]])
	}
	return len(rows) - behind
}

// transposed gives the codes a feature at a time.
func (c Codes) transposed(ctx context.Context, threads int) ([]byte, error) {
	return [...]func(context.Context, Codes, int) ([]byte, error){1: transposed[uint8], 2: transposed[uint16], 4: transposed[uint32]}[c.Width](ctx, c, threads)
}

func transposed[C Code](ctx context.Context, c Codes, threads int) ([]byte, error) {
	const block = 1 << 10 // rows that stay in the cache
	byRow, byFeature := ByRow[C](c), make([]C, len(c.byRow)/c.Width)
	n := len(byRow) / c.Features
	return spill.As[byte](byFeature), work.Each(ctx, threads, (n+block-1)/block, func(_, b int) error {
		for feature := range c.Features {
			column := byFeature[feature*n:]
			for row := b * block; row < min(n, (b+1)*block); row++ {
				column[row] = byRow[row*c.Features+feature]
			}
		}
		return nil
	})
}
