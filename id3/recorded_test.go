package id3_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// mixedTable has numbers, categories, dates, NULLs, an XOR, three labels and two kinds of weight.
func mixedTable(rows int) *rowSource {
	random := rand.New(rand.NewPCG(uint64(rows), 0))
	s := &rowSource{columns: strings.Fields("real small kind many day at flag gaps two five amount count share")}
	orNull := func(v id3.Value, share float64) id3.Value {
		if random.Float64() < share {
			return id3.Value{}
		}
		return v
	}
	for range rows {
		x, small, kind, many := random.NormFloat64(), random.IntN(6), random.IntN(4), random.IntN(min(90, rows/8))
		day, flag, gaps := random.IntN(200), random.IntN(2), random.IntN(30)
		at := time.Unix(1_700_000_000+random.Int64N(99_999), 0).UTC()
		score := x/2 + float64(2*(flag^small/3)+kind%2+day/120) + float64(many%3)/2 + random.NormFloat64()/2
		s.rows = append(s.rows, []id3.Value{
			orNull(id3.Float(x), 0.05), id3.Int(int64(small)), orNull(id3.Text(fmt.Sprint("k", kind)), 0.1), id3.Text(fmt.Sprint("m", many)),
			orNull(id3.Text(time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)), 0.1), id3.Text(at.Format(time.DateTime)),
			id3.Int(int64(flag)), orNull(id3.Int(int64(gaps)), 0.6),
			id3.Text(fmt.Sprint(score > 2.5)), id3.Int(int64(max(0, min(4, math.Floor(score))))), id3.Float(1000 * score),
			id3.Int(1 + random.Int64N(4)), id3.Float(0.1 + random.Float64()),
		})
	}
	return s
}

func mixedOptions(t *testing.T, text string) (options id3.Options) {
	t.Helper()
	if err := options.UnmarshalJSON([]byte(`{"features": ["real", "small", "kind", "many", "day", "at", "flag", "gaps"]` + text + "}")); err != nil {
		t.Fatal(err)
	}
	if options.Derive == nil {
		options.Derive = []string{}
	}
	return options
}

// The digests pin what the other tests prove, so that a change meant only for
// speed or structure cannot change a model unseen.
func TestRecordedModels(t *testing.T) {
	t.Parallel()
	testenv.OnlyOnAmd64(t)
	testenv.Slow(t)
	const digits = 16
	recorded, err := os.ReadFile("testdata/models.golden") // whose lines stand in for those that are not in the sample
	testenv.Check(t, err)
	var lines strings.Builder
	tables := map[int]*rowSource{}
	record := func(rows int, label, text string) {
		name := fmt.Sprintf(" %d rows, %s%s\n", rows, label, text)
		if at := strings.Index(string(recorded), name); at >= digits && (rows > 20_000 && !testenv.IsFull() || !testenv.InSample(name, 5)) {
			lines.WriteString(string(recorded[at-digits:at]) + name)
			return
		}
		if tables[rows] == nil {
			tables[rows] = mixedTable(rows)
		}
		_, stored := train(t, new(*tables[rows]), label, mixedOptions(t, text))
		fmt.Fprintf(&lines, "%.8x%s", sha256.Sum256(stored), name)
	}
	for _, label := range []string{"two", "five", "amount"} {
		for _, algorithm := range []string{`"auto"`, `"id3"`, `"c45"`, `"cart"`, `"forest", "trees": 3`} {
			if label == "amount" && algorithm == `"c45"` {
				continue
			}
			algorithm = `, "algorithm": ` + algorithm
			for _, more := range []string{
				``, `, "weight": "count"`, `, "weight": "share", "min_leaf": 3`, `, "max_leaves": 9`, `, "max_leaves": 40, "weight": "share"`,
				`, "max_depth": 3, "seed": 7`, `, "cuts": {"real": [-1, 0, 0.5]}, "min_gain": 0.01`, `, "class_weight": "balanced", "max_leaves": 20`,
			} {
				if label != "amount" || !strings.Contains(more, "class_weight") {
					record(400, label, algorithm+more)
				}
			}
			record(40, label, algorithm)
			record(12_000, label, algorithm)
		}
		record(400, label, `, "order": ["kind", "small", "day"]`)
		record(400, label, `, "order": ["kind", "small", "day"], "max_leaves": 7`)
	}
	for _, label := range []string{"two", "five", "amount", "count"} {
		losses := map[string][]string{"amount": {`"squared"`, `"absolute"`, `"quantile", "quantile": 0.9`}, "count": {`"poisson"`, `"tweedie", "power": 1.3`}}[label]
		for i := range max(1, len(losses)) {
			boost, weights := `, "algorithm": "boost"`, `, "weight": "share"`
			if losses != nil {
				boost += `, "loss": ` + losses[i]
			} else {
				weights += `, "class_weight": "balanced"`
			}
			record(120, label, boost)
			record(400, label, boost+weights+`, "learning_rate": 0.3`)
			record(400, label, boost+`, "trees": 8, "bins": 300`)
			record(400, label, boost+weights+`, "trees": 8, "learning_rate": 1, "min_leaf": 1, "subsample": 0.5, "l2": 0.1`)
			record(12_000, label, boost+`, "learning_rate": 0.7, "max_leaves": 4`)
			record(101_000, label, boost+`, "learning_rate": 0.9, "max_leaves": 3, "max_depth": 1`)
		}
	}
	record(400, "two", `, "algorithm": "boost", "trees": 8, "monotone": {"real": 1, "day": -1}`)
	record(400, "amount", `, "algorithm": "boost", "trees": 8, "loss": "absolute", "monotone": {"real": 1}`)
	for _, label := range []string{"two", "five", "amount"} {
		for _, way := range []string{`, "bins": 16`, `, "nulls": "share"`} {
			for _, more := range []string{``, `, "algorithm": "id3", "weight": "count"`, `, "algorithm": "cart", "weight": "share", "max_leaves": 12`} {
				record(400, label, way+more)
			}
		}
		record(12_000, label, `, "bins": 300`)
		record(101_000, label, `, "bins": 32, "algorithm": "cart", "max_depth": 4`)
		record(400, label, `, "bins": 16, "algorithm": "forest", "trees": 3`)
	}
	for _, label := range []string{"two", "five"} {
		for _, more := range []string{`2`, `2, "split": "binary", "weight": "share", "min_leaf": 5`, `3, "split": "binary", "max_leaves": 5, "class_weight": "balanced"`, `2, "alpha": 0.01, "smooth": 3`} {
			record(150, label, `, "algorithm": "optimal", "max_depth": `+more)
		}
	}
	for _, label := range []string{"two", "five", "amount"} {
		for _, more := range []string{``, `, "text": ["many"]`, `, "algorithm": "forest", "trees": 3`, `, "algorithm": "boost", "trees": 8, "text": ["many"]`} {
			record(12_000, label, `, "derive": true`+more)
		}
	}
	testenv.Golden(t, "testdata/models.golden", lines.String())
}
