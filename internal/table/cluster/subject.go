package cluster

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A code names the subject of its rows, such as a patient, if those share their label, and are equal
// or close in other measurements too. A code that merely predicts, such as a postcode, lacks one or the other.

// These match a column's name as private.Words spells it.
var (
	keyName   = pattern.Lazy(`(^| )id$|[号號]$`)
	placeName = pattern.Lazy(`(^| )(zip|zipcode|post ?code|postal|store|shop|branch|city|town|county|district|region|country|state)( (id|code|no|number|name))?$|邮编|郵便番号|门店`)
)

// IsKeyName matches customer_id, userId, ID and 客户号.
func IsKeyName(name string) bool { return keyName().MatchString(private.Words(name)) }

// IsSubjectName also matches patient and subject_no.
func IsSubjectName(name string) bool {
	return IsKeyName(name) || private.IsPerson(name) || private.IsPerson(firstWord(name)) && numberName().MatchString(name)
}

func firstWord(name string) string {
	first, _, _ := strings.Cut(private.Words(name), " ")
	return first
}

var numberName = pattern.Lazy(`(?i)(no|nr|num|number|code|key|ref|#)$`)

// A subject is the rows of one code.
type subject struct {
	hash        uint64
	code, label float64
	rows        float64
	highest     float64 // of its labels, of which label is the lowest
	isMixed     bool
}

const fewSubjects, mostSampled = 20, 1 << 11

// FindSubject gives the one of some columns that names subjects, or nil. Of several it is that with the fewest values.
func FindSubject(ctx context.Context, c *dataset.Columns, candidates []*dataset.Column) (found *dataset.Column, err error) {
	values := make([]int, len(candidates)) // 0 for a column that names none
	threads := min(c.Space.Threads, 1+c.Len()*len(candidates)/(1<<14))
	err = work.Each(ctx, threads, len(candidates), func(_, i int) error {
		values[i] = countSubjects(c, candidates[i])
		return nil
	})
	fewest := math.MaxInt
	for i, column := range candidates {
		if values[i] > 0 && values[i] < fewest {
			found, fewest = column, values[i]
		}
	}
	return found, err
}

func countSubjects(c *dataset.Columns, column *dataset.Column) int {
	isNumber := column.Kind != schema.Categorical
	most, isCode := len(column.Categories), true
	if isNumber {
		most, isCode = spanOfWholeNumbers(column)
	}
	if !isCode || 0 < most && most < fewSubjects || placeName().MatchString(private.Words(column.Name)) {
		return 0
	}
	isNamed := IsSubjectName(column.Name)
	if isNumber && !isNamed && most > c.Len() {
		return 0
	}
	if isNamed && c.Label.Kind != schema.Categorical {
		most = 0 // its labels may differ a little
	}
	subjects, values := sampleSubjects(c, column, most)
	isOnePerson := private.IsPerson(firstWord(column.Name)) && isNamed
	if len(subjects) < fewSubjects || !shareLabels(subjects) && !(isOnePerson && barelyVary(c, subjects)) || isNumber && !isNamed && (2*values < most || areLikeNeighbours(subjects)) {
		return 0
	}
	// Without such a name it takes two measurements, as a code may well determine one attribute.
	needed := 2
	if isNamed {
		needed = 1
	}
	for _, other := range c.Features {
		if other != column && other.Kind != schema.Categorical && isClose(c, subjects, column, other) {
			if needed--; needed == 0 {
				break
			}
		}
	}
	if needed > 0 || !isNamed && determinesAll(c, subjects, column) { // whose rows are copies, or equal by chance
		return 0
	}
	return values
}

// determinesAll reports whether no feature varies within any subject.
func determinesAll(c *dataset.Columns, subjects map[float64]*subject, codes *dataset.Column) bool {
	hashOf := map[float64]uint64{}
	var h hasher
	var cells []float64
	for chunk := range codes.Values.Chunks() {
		_, hashes := h.features(c, chunk)
		_, own := codes.Values.Chunk(chunk, &cells)
		for i, code := range own {
			if hash, isMet := hashOf[code]; isMet && hash != hashes[i] {
				return false
			} else if subjects[code] != nil {
				hashOf[code] = hashes[i]
			}
		}
	}
	return true
}

// spanOfWholeNumbers counts those from the least to the greatest.
func spanOfWholeNumbers(column *dataset.Column) (span int, areWhole bool) {
	low, high := math.Inf(1), math.Inf(-1)
	if !column.TakesNumbers() {
		return 0, false
	}
	for _, cells := range column.Values.All() {
		for _, x := range cells {
			if x == math.Trunc(x) {
				if x < low {
					low = x
				}
				if x > high {
					high = x
				}
			} else if !math.IsNaN(x) {
				return 0, false
			}
		}
	}
	return int(min(high-low+1, math.MaxInt32)), low <= high && -low < 1<<53 && high < 1<<53
}

// sampleSubjects gives those with the lowest hashes, and estimates how many there are. It gives up
// on a column whose rows plainly differ in their labels, given the most values that it can have, or 0.
func sampleSubjects(c *dataset.Columns, column *dataset.Column, most int) (subjects map[float64]*subject, values int) {
	subjects = map[float64]*subject{}
	halvings, mixed := 0, 0
	for chunk := range spill.Zip(&column.Values, &c.Label.Values) {
		for i, code := range chunk[0] {
			hash := ints.Mix(0, math.Float64bits(code))
			if math.IsNaN(code) || bits.LeadingZeros64(hash) < halvings {
				continue
			}
			s := subjects[code]
			if s == nil {
				s = &subject{hash: hash, code: code, label: chunk[1][i], highest: chunk[1][i]}
				subjects[code] = s
			}
			if s.rows++; !s.isMixed && s.label != chunk[1][i] {
				s.isMixed, mixed = true, mixed+1
			}
			if s.label, s.highest = min(s.label, chunk[1][i]), max(s.highest, chunk[1][i]); 0 < most && most <= mostSampled && 10*mixed > most {
				return nil, 0
			}
			for len(subjects) > mostSampled {
				halvings++
				maps.DeleteFunc(subjects, func(_ float64, s *subject) bool { return bits.LeadingZeros64(s.hash) < halvings })
			}
		}
	}
	return subjects, len(subjects) << halvings
}

func shareLabels(subjects map[float64]*subject) bool {
	t, rows := labelTally{labels: map[float64]float64{}}, 0.0
	for _, s := range subjects {
		t.labels[s.label] += s.rows
		t.sizes, rows = append(t.sizes, s.rows), rows+s.rows
		if s.isMixed {
			t.mixed++
		}
	}
	const someRepeat = 1.1
	return rows >= someRepeat*float64(len(subjects)) && t.areShared()
}

// barelyVary reports whether a numeric label's range within a subject is small beside the step to another subject.
func barelyVary(c *dataset.Columns, subjects map[float64]*subject) bool {
	const small = 0.1
	var within, between float64
	list := slices.SortedFunc(maps.Values(subjects), byHash)
	for i := 1; i < len(list); i++ {
		if list[i].rows > 1 {
			within, between = within+list[i].highest-list[i].label, between+math.Abs(list[i].label-list[i-1].label)
		}
	}
	return c.Label.Kind != schema.Categorical && within < small*between
}

// areLikeNeighbours reports whether the labels follow the numbers, as they do an age.
func areLikeNeighbours(subjects map[float64]*subject) bool {
	steps := func(order func(a, b *subject) int) (sum float64) {
		list := slices.SortedFunc(maps.Values(subjects), order)
		for i := 1; i < len(list); i++ {
			sum += math.Abs(list[i].label/2 - list[i-1].label/2)
		}
		return sum
	}
	return steps(func(a, b *subject) int { return cmp.Compare(a.code, b.code) }) < steps(byHash)/2
}

func byHash(a, b *subject) int { return cmp.Compare(a.hash, b.hash) }

// isClose reports whether a measurement mostly varies less within a subject than between it and another of its class.
func isClose(c *dataset.Columns, subjects map[float64]*subject, codes, measurement *dataset.Column) bool {
	type moments struct{ rows, mean, squares float64 }
	of := map[*subject]*moments{}
	for chunk := range spill.Zip(&codes.Values, &measurement.Values) {
		for i, x := range chunk[1] {
			s := subjects[chunk[0][i]]
			if s == nil || math.IsNaN(x) {
				continue
			} else if of[s] == nil {
				of[s] = new(moments)
			}
			m := of[s] // Welford's update
			before := x - m.mean
			m.rows++
			m.mean += before / m.rows
			m.squares += before * (x - m.mean)
		}
	}
	list := slices.SortedFunc(maps.Keys(of), byHash)
	if c.Label.Kind == schema.Categorical {
		slices.SortStableFunc(list, func(a, b *subject) int { return cmp.Compare(a.label, b.label) })
	}
	var tried, closer float64
	means := map[float32]bool{}
	for i := 1; i < len(list); i++ {
		own, other := of[list[i]], of[list[i-1]]
		if means[float32(own.mean)] = true; own.rows > 1 {
			if tried++; math.Sqrt(2*own.squares/(own.rows-1)) < math.Abs(own.mean-other.mean) {
				closer++
			}
		}
	}
	// By chance that holds less than half of the time. And a few coarse values, such as regions, tell no subject.
	const mostly, deviations, fewValues = 2.0 / 3, 3, 20
	return closer > mostly*tried && closer-tried/2 > deviations*math.Sqrt(tried)/2 && len(means) >= min(fewValues, len(list)/2)
}
