package spark

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

// Two views that only the session sees.
const sourceValues, cachedBins = "sqlite_dtree_values", "sqlite_dtree_bins"

// A search finds how many of some ascending items lie below a value. It starts from
// a first guess, and each further subquery halves what is left. Spelling every
// comparison out makes so much code that the JVM is slow to compile it.
type search struct {
	name    string
	first   string // from the column x with the name appended, which has the value
	items   string // an array
	stretch int    // a power of two; the count is less than this above the first guess
	bin     string // from x and p, which has the count
}

func (s *session) newSearch(b remote.Binning) search {
	switch {
	case b.IsOrdered:
		return s.searchTops(b)
	case b.Texts != nil:
		return s.searchTexts(b)
	}
	return search{name: b.Name, first: "0", bin: "x" + b.Name}
}

// searchTops parts the range of the tops into equal buckets, and guesses the first bin of a number's bucket.
func (s *session) searchTops(b remote.Binning) search {
	h := search{name: b.Name, first: "0", items: s.array("DOUBLE", remote.Join(b.Tops, remote.Digits)), stretch: 2}
	h.bin = fmt.Sprintf("IF(x%s IS NULL, %d, p%[1]s)", b.Name, b.Null)
	if len(b.Tops) < 2 {
		return h
	}
	buckets := min(4*len(b.Tops), 1<<12)
	origin, scale := b.Tops[0], max(1e-300, min(float64(buckets)/(b.Tops[len(b.Tops)-1]-b.Tops[0]), 1e300))
	firstBins := make([]int, buckets+2)
	for _, top := range b.Tops {
		firstBins[1+int(min(float64(buckets), (top-origin)*scale))]++
	}
	h.stretch = 1 << bits.Len(uint(slices.Max(firstBins)))
	for i := range buckets {
		firstBins[i+1] += firstBins[i]
	}
	h.first = s.Integers(firstBins, fmt.Sprintf("CAST(least(%de0, greatest(0e0, (x%s - %s) * %s)) AS INT)", buckets, b.Name, s.Double(origin), s.Double(scale)))
	return h
}

func (s *session) searchTexts(b remote.Binning) search {
	texts := slices.Sorted(maps.Keys(b.Texts))
	h := search{name: b.Name, first: "0", stretch: 1 << bits.Len(uint(len(texts)))}
	h.items = s.array("STRING", remote.Join(texts, func(text string) string {
		quoted, _ := json.Marshal(text) // a string always marshals
		return string(quoted)
	}))
	const fewTexts = 64
	if len(texts) <= fewTexts {
		h.first, h.stretch = fmt.Sprintf("CAST(array_position(%s, x%s) AS INT) - 1", h.items, b.Name), 1
	}
	bins := s.array("INT", remote.Join(texts, func(text string) string { return strconv.Itoa(b.Texts[text]) }))
	h.bin = fmt.Sprintf("CASE WHEN x%s IS NULL THEN %d WHEN x%[1]s = get(%[3]s, p%[1]s) THEN %[4]s[p%[1]s] ELSE %[2]d + 1 END", b.Name, b.Null, h.items, bins)
	return h
}

// Bin caches the bins on the cluster.
func (s *session) Bin(ctx context.Context, where string, rows int, binnings []remote.Binning) (string, error) {
	var searches []search
	longest := 1
	for _, b := range binnings {
		searches = append(searches, s.newSearch(b))
		longest = max(longest, searches[len(searches)-1].stretch)
	}
	values := "SELECT " + remote.Join(binnings, func(b remote.Binning) string { return b.X + " AS x" + b.Name }) + " FROM " + s.from + " WHERE " + where
	query := "TABLE " + sourceValues
	wrap := func(column func(search) string) {
		query = "SELECT " + remote.Join(searches, column) + " FROM (" + query + ")"
	}
	wrap(func(h search) string { return fmt.Sprintf("x%s, %s AS p%[1]s", h.name, h.first) })
	for half := longest / 2; half > 0; half /= 2 {
		wrap(func(h search) string {
			if half >= h.stretch {
				return fmt.Sprintf("x%s, p%[1]s", h.name)
			}
			return fmt.Sprintf("x%s, p%[1]s + IF(x%[1]s > get(%[2]s, p%[1]s + %[3]d - 1), %[3]d, 0) AS p%[1]s", h.name, h.items, half)
		})
	}
	wrap(func(h search) string { return h.bin + " AS " + h.name })

	return cachedBins, s.turns.Take(ctx, func(ctx context.Context, _ func()) error {
		if err := s.createView(ctx, sourceValues, values); err != nil {
			return err
		}
		// No sum of bins can overflow, and checking each would double the time of binning.
		s.tune(ctx, map[string]string{"spark.sql.ansi.enabled": "false"})
		s.isCached = true
		if err := s.execute(ctx, "CACHE LAZY TABLE "+cachedBins+" AS "+query, nil); err != nil {
			return err
		}
		// From here on the answers are small, and planning each anew would take as long as counting.
		s.tune(ctx, map[string]string{
			"spark.sql.adaptive.enabled":   "false",
			"spark.sql.shuffle.partitions": strconv.Itoa(2 + rows/5_000_000),
		})
		return nil
	})
}
