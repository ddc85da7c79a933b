package fold

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A group is the rows that share a value of the column "group".
type group struct {
	rows, fold int
	classes    []classRows // in a regression, all rows are of one class
}

type classRows struct{ class, rows int }

// groupBytes covers a group with one class, and its entry in a map.
const groupBytes = 160

// ByGroup is the Scheme that keeps each group's rows together.
type ByGroup struct{ Classes int }

func codeOf(b dataset.Batch, i int) int64 { return int64(b.Tag(i, dataset.Group)) }

// Plan gives each group, the largest first, to the fold that has least of its classes.
func (by ByGroup) Plan(ctx context.Context, space *spill.Space, d dataset.Dataset, folds int, s Shuffle) (*Plan, error) {
	memory := space.Memory.Sub()
	defer memory.Close()
	byCode, sizes, err := by.count(ctx, memory, d)
	if err != nil {
		return nil, err
	} else if len(byCode) < 2 {
		return AtRandom{}.Plan(ctx, space, d, folds, s)
	}
	var groups []*group
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		groups = append(groups, byCode[code])
	}
	folds = min(folds, len(groups))
	rand.New(rand.NewPCG(s.Seed, s.Number)).Shuffle(len(groups), func(a, b int) { groups[a], groups[b] = groups[b], groups[a] })
	slices.SortStableFunc(groups, func(a, b *group) int { return b.rows - a.rows })
	assign(groups, sizes, folds)
	p := newPlan(ctx, space, d, folds, func(b dataset.Batch, i, _ int) int { return byCode[codeOf(b, i)].fold })
	p.Clusters = len(groups)
	return p, nil
}

func (by ByGroup) Clusters(ctx context.Context, space *spill.Space, d dataset.Dataset) (*Plan, error) {
	memory := space.Memory.Sub()
	defer memory.Close()
	byCode, _, err := by.count(ctx, memory, d)
	if err != nil || len(byCode) < 2 {
		return nil, err
	}
	for fold, code := range slices.Sorted(maps.Keys(byCode)) {
		byCode[code].fold = fold
	}
	return newPlan(ctx, space, d, len(byCode), func(b dataset.Batch, i, _ int) int { return byCode[codeOf(b, i)].fold }), nil
}

// count finds the groups, and the rows of each class.
func (by ByGroup) count(ctx context.Context, memory *budget.Account, d dataset.Dataset) (map[int64]*group, []float64, error) {
	byCode, sizes := map[int64]*group{}, make([]float64, max(1, by.Classes))
	for b := range d.Batches(ctx, dataset.NoFeatures) {
		_, rows := b.Span()
		for i := range rows {
			code, class := codeOf(b, i), 0
			if by.Classes > 0 {
				class = int(b.Outcome(i).Actual)
			}
			if byCode[code] == nil {
				byCode[code] = new(group)
				if err := memory.Grow(groupBytes); err != nil {
					return nil, nil, err
				}
			}
			byCode[code].add(class)
			sizes[class]++
		}
	}
	return byCode, sizes, nil
}

func (g *group) add(class int) {
	at, found := slices.BinarySearchFunc(g.classes, class, func(c classRows, class int) int { return c.class - class })
	if !found {
		g.classes = slices.Insert(g.classes, at, classRows{class: class})
	}
	g.classes[at].rows++
	g.rows++
}

// assign gives the groups their folds. sizes are the rows of each class.
func assign(groups []*group, sizes []float64, folds int) {
	rows, held := make([]int, folds), make([]int, folds*len(sizes)) // of each fold, and of each of its classes
	for _, g := range groups {
		least := math.Inf(1)
		for fold := range folds {
			overlap := 0.0
			for _, c := range g.classes {
				overlap += float64(c.rows) * float64(held[fold*len(sizes)+c.class]) / sizes[c.class]
			}
			if overlap < least || overlap == least && rows[fold] < rows[g.fold] {
				g.fold, least = fold, overlap
			}
		}
		rows[g.fold] += g.rows
		for _, c := range g.classes {
			held[g.fold*len(sizes)+c.class] += c.rows
		}
	}
}
