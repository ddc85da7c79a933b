package derive

import (
	"context"
	"maps"
	"math"
	"slices"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A row must not see its own label in its code's mean, or the learner would trust that mean
// far too much. So each code's labels are summed fold by fold. A training row gets the
// statistics of the other folds, and the model keeps those of all.

const (
	// A column has codes if it has more categories than this, or more whole numbers that repeat.
	fewCategories, fewNumbers, rowsPerNumber = 20, 50, 3
	// A learner needs no statistics of codes that it can tell apart, if each has this many rows.
	plainCodes, plentyOfRows = 255, 2000
	// mostNumbers is how many different whole numbers can be codes.
	mostNumbers = 1 << 21
)

// Codes are the different values of a column that may be worth statistics.
type Codes struct {
	numbers  []float64 // nil for categories. Any other number is rare, and all those count as one more code.
	rareRows int
}

// FindCodes reports whether a column has many categories, or whole numbers that repeat. It needs no labels.
// A number is only kept by name if it has leastRows.
func FindCodes(column *schema.Feature, cells *spill.Numbers, leastRows int, memory *budget.Account) (codes Codes, hasCodes bool) {
	count := len(column.Categories)
	hasCodes = count > fewCategories
	if column.Kind == schema.Numeric && column.TakesNumbers() {
		rowsOf := wholeNumbers(cells, min(cells.Len()/rowsPerNumber, int(memory.Part(8, placeBytes*mostNumbers)/placeBytes)))
		count = len(rowsOf)
		for _, rows := range rowsOf {
			if rows <= max(1, leastRows) {
				codes.rareRows += rows
			}
		}
		maps.DeleteFunc(rowsOf, func(_ float64, rows int) bool { return rows < leastRows })
		codes.numbers, hasCodes = slices.Sorted(maps.Keys(rowsOf)), count > fewNumbers && len(rowsOf) > 0
	}
	return codes, hasCodes && (count > plainCodes || cells.Len() < plentyOfRows*count)
}

// wholeNumbers counts the rows of a column's different numbers, unless those are too many or one is a fraction.
func wholeNumbers(cells *spill.Numbers, most int) map[float64]int {
	rowsOf := map[float64]int{}
	for _, numbers := range cells.All() {
		for _, x := range numbers {
			if math.IsNaN(x) {
				continue
			}
			rowsOf[x]++
			if x != math.Trunc(x) || math.Abs(x) >= 1<<53 || len(rowsOf) > most {
				return nil
			}
		}
	}
	return rowsOf
}

// byFold is a sum over the rows of one code, in each fold.
type byFold [MostFolds]float64

// A codeFit is the fitting of one column's statistics.
type codeFit struct {
	*Labels
	*Statistics
	places  *spill.Numbers // of each row's code
	weights []byFold
	columns []*spill.Numbers
}

// FitStatistics keeps the statistics that tell something of the label, which may be none. It
// also gives their values for each of the rows.
func FitStatistics(ctx context.Context, l *Labels, codes Codes, column *schema.Feature, cells *spill.Numbers) (*Statistics, []*spill.Numbers, error) {
	count, hasOther := len(column.Categories), codes.numbers != nil || column.Traits.Has(schema.HasOther)
	if codes.numbers != nil {
		count = len(codes.numbers) + 1
	}
	scratch := l.Space.Memory.Sub()
	defer scratch.Close()
	if err := scratch.Reserve(int64(count)*int64(2*unsafe.Sizeof(byFold{})+placeBytes) + cells.Bytes()); err != nil {
		return nil, nil, err
	}
	f := &codeFit{Labels: l, Statistics: NewStatistics(codes.numbers, nil), places: cells}
	if f.RareRows = codes.rareRows; codes.numbers != nil {
		f.places = l.NewColumn()
		for row := range l.rows(cells) {
			if !math.IsNaN(row.cell) {
				row.cell = float64((f.placeOf(row.cell) + count) % count) // the rare ones are last
			}
			f.places.Append(row.cell)
		}
	}
	f.weights = f.sum(make([]byFold, count), func(labelled) float64 { return 1 })
	sums, isCountTelling := make([]byFold, count), false
	for i := 0; i < len(l.targets) && ctx.Err() == nil; i++ {
		t := &l.targets[i]
		f.sum(sums, func(row labelled) float64 { return l.deviation(t, row.label) })
		const mostLikeNeighbours = 0.7
		between, isTelling := f.compareFolds(sums, t)
		if isTelling && (codes.numbers == nil || f.betweenNeighbours(sums[:count-1], t) < mostLikeNeighbours*between) {
			f.addMean(sums, t, between)
		}
		isCountTelling = isCountTelling || codes.numbers == nil && f.followsCount(sums)
	}
	if f.List != nil || isCountTelling {
		f.addCount(hasOther)
	}
	for i := range f.List { // a new code is like the rare ones
		s := &f.List[i]
		if hasOther {
			s.Unknown = s.Values[count-1]
		}
		if codes.numbers != nil {
			s.Values = s.Values[:count-1]
		}
	}
	return f.Statistics, f.columns, ctx.Err()
}

// sum adds up the rows' weights times some number.
func (f *codeFit) sum(sums []byFold, of func(labelled) float64) []byFold {
	clear(sums)
	for row := range f.rows(f.places) {
		if !math.IsNaN(row.cell) {
			sums[int(row.cell)][row.fold] += row.weight * of(row)
		}
	}
	return sums
}

// seenFrom is the part of a sum that a row of one fold may know.
func (f *codeFit) seenFrom(fold int, sum *byFold) (seen float64) {
	for other, part := range sum {
		if f.informs(other, fold) {
			seen += part
		}
	}
	return seen
}

// pairWeight is how much each pair of a code's rows counts, so that a few common codes do not decide alone.
func pairWeight(weight float64) float64 { return 1 / (weight + 5) }

// compareFolds measures how far a code's deviations in one fold go with those in another.
// That is the share of the variance that lies between the codes.
func (f *codeFit) compareFolds(sums []byFold, t *target) (between float64, isTelling bool) {
	var products, squares, pairs float64
	for code := range sums {
		weighting := pairWeight(info.Total(f.weights[code][:]))
		for a := range MostFolds {
			for b := range a {
				product := weighting * sums[code][a] * sums[code][b] / t.variance
				products, squares = products+product, squares+product*product
				pairs += weighting * f.weights[code][a] * f.weights[code][b]
			}
		}
	}
	return products / pairs, products > significantZ*math.Sqrt(squares)
}

// betweenNeighbours is how far the deviations of each number go with those of the next, as
// compareFolds measures it. A quantity's neighbours are alike, and a code's are not.
func (f *codeFit) betweenNeighbours(sums []byFold, t *target) float64 {
	var products, pairs, lastSum, lastWeight float64
	for code := range sums {
		sum, weight := info.Total(sums[code][:]), info.Total(f.weights[code][:])
		weighting := pairWeight(math.Sqrt(weight * lastWeight))
		products, pairs = products+weighting*sum*lastSum/t.variance, pairs+weighting*weight*lastWeight
		lastSum, lastWeight = sum, weight
	}
	return products / max(pairs, math.SmallestNonzeroFloat64)
}

// followsCount reports whether rare codes have other labels than common ones.
func (f *codeFit) followsCount(sums []byFold) bool {
	var total, meanSize, products, squares float64
	sizeOf := func(code int) float64 { return math.Log1p(info.Total(f.weights[code][:])) }
	for code := range sums {
		weight := info.Total(f.weights[code][:])
		total, meanSize = total+weight, meanSize+weight*sizeOf(code)
	}
	for code := range sums {
		product := (sizeOf(code) - meanSize/total) * info.Total(sums[code][:])
		products, squares = products+product, math.Hypot(squares, product)
	}
	return math.Abs(products) > significantZ*squares
}

// addMean smooths a code's mean with some rows of the overall mean. The best number of them is the
// variance within codes over that between them, and less does better where other features explain a part.
func (f *codeFit) addMean(sums []byFold, t *target, between float64) {
	const leastSmoothing, mostSmoothing = 1, 50
	smoothing := max(leastSmoothing, min((1-between)/between/2, mostSmoothing))
	s := Statistic{Kind: Mean, Class: f.className(t), Unknown: f.inLabelUnits(t, 0)}
	if t.class != isNumber {
		s.Kind = Share
	}
	f.add(s, func(code, fold int) float64 {
		return f.inLabelUnits(t, f.seenFrom(fold, &sums[code])/(f.seenFrom(fold, &f.weights[code])+smoothing))
	})
}

// addCount scales a count up by the share of the rows that its fold sees. The rare codes, which are the last, count as new ones do.
func (f *codeFit) addCount(hasOther bool) {
	var all byFold
	for code := range f.weights {
		for fold, weight := range f.weights[code] {
			all[fold] += weight
		}
	}
	var scales [allFolds + 1]float64
	for fold := range scales {
		scales[fold] = f.seenFrom(allFolds, &all) / f.seenFrom(fold, &all)
	}
	f.add(Statistic{Kind: Count}, func(code, fold int) float64 {
		if seen := f.seenFrom(fold, &f.weights[code]); seen > 0 && !(hasOther && code == len(f.weights)-1) {
			return math.Round(seen * scales[fold])
		}
		return 0
	})
}

// allFolds is the fold of a new row, which sees all the others.
const allFolds = MostFolds

// add makes a statistic, and its column for the training rows.
func (f *codeFit) add(s Statistic, of func(code, fold int) float64) {
	for code := range f.weights {
		s.Values = append(s.Values, of(code, allFolds))
	}
	column := f.NewColumn()
	for row := range f.rows(f.places) {
		if !math.IsNaN(row.cell) {
			row.cell = of(int(row.cell), row.fold)
		}
		column.Append(row.cell)
	}
	f.List, f.columns = append(f.List, s), append(f.columns, column)
}
