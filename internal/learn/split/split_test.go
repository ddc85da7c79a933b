package split

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// A bound above any cost in its range would skip a cut that might be the best.
func TestLeastSplitCostIsALowerBound(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	for _, criterion := range []Criterion{Entropy{}, Gini{}, Variance{}} {
		for range 20_000 {
			var from, left, to, total Stats
			unit := []float64{1, 0.013, 70_001}[random.IntN(3)]
			for range Moments {
				points := []float64{float64(random.IntN(40)), float64(random.IntN(40)), float64(random.IntN(40))}
				slices.Sort(points)
				from, left, to, total = append(from, unit*points[0]), append(left, unit*points[1]), append(to, unit*points[2]), append(total, unit*40)
			}
			if least, cost := criterion.LeastSplitCost(from, to, total), criterion.SplitCost(left, total); least > cost+1e-9*unit {
				t.Fatalf("%T: bound %v from %v to %v, but %v costs %v", criterion, least, from, to, left, cost)
			}
		}
	}
}

func noise(n int) (*Totals, List) {
	random := rand.New(rand.NewPCG(0, 0))
	node, entries := &Totals{Stats: make(Stats, 3), Weight: float64(n)}, make([]Entry, n)
	targets := &Targets{}
	for i, row := range random.Perm(n) {
		entries[i], targets.Slot = Entry{Row: uint32(row), Rank: uint32(i)}, append(targets.Slot, uint16(random.IntN(3)))
		node.Stats[targets.Slot[i]]++
	}
	node.Impurity = Entropy{}.Cost(node.Stats)
	return node, List{Entries: entries, Targets: targets}
}

func TestPackedCountsDoNotOverflow(t *testing.T) {
	node, list := noise(300_000)
	counted := make(Stats, 3)
	if list.Targets.Count(counted, list.Entries); !slices.Equal(counted, node.Stats) {
		t.Errorf("counted %v, want %v", counted, node.Stats)
	}
}

func BenchmarkThreshold(b *testing.B) {
	node, list := noise(1 << 17)
	f := NewFinder(&Rule{Criterion: Entropy{}})
	f.Visit(node)
	b.Run("bounded blocks", func(b *testing.B) {
		for b.Loop() {
			f.Best(0, Threshold, list, math.Inf(-1))
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			left := make(Stats, 3)
			for _, e := range list.Entries {
				list.Targets.Add(left, e.Row)
				f.gain(left)
			}
		}
	})
}

func BenchmarkCount(b *testing.B) {
	_, list := noise(1 << 16)
	for name, slots := range map[string]int{"packed": 3, "plain": packedSlots + 1} {
		b.Run(name, func(b *testing.B) {
			for s := make(Stats, slots); b.Loop(); {
				list.Targets.Count(s, list.Entries)
			}
		})
	}
}

// The plain searches are checked against the reference learner.
func TestManyClassesGiveTheSameSplits(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		rule := &Rule{Criterion: []Criterion{Entropy{}, Gini{}}[seed%2], Choice: GainRatio, MinLeaf: float64(random.IntN(20))}
		node, targets := &Totals{Stats: make(Stats, 40)}, &Targets{}
		var entries []Entry
		for row := range uint32(200) {
			e := Entry{Row: row, Rank: row / uint32(1+seed%30)}
			if row > 170 && seed%3 == 0 {
				e.Rank = NullRank
			}
			targets.Slot, targets.Amount = append(targets.Slot, uint16((row+random.Uint32N(60))%40)), append(targets.Amount, float64(1+random.IntN(3)))
			entries = append(entries, e)
		}
		targets.Count(node.Stats, entries)
		node.Weight, node.Impurity = node.Stats.sum(), rule.Criterion.Cost(node.Stats)
		f := NewFinder(rule)
		f.Visit(node)
		for _, shape := range []Shape{Threshold, Grouping, Multiway} {
			want, found := f.Best(0, shape, List{Entries: entries, Targets: targets}, math.Inf(-1))
			got := f.bestOfManyClasses(shape, entries)
			got.Shape = shape
			if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0)); diff != "" && (found || got.Gain > got.Penalty) {
				t.Fatalf("seed %d (-plain +many):\n%s", seed, diff)
			}
		}
	}
}
