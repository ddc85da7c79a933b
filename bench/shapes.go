//go:build unix

package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"strconv"
)

// A tableShape is a kind of table that users bring. Its size is for -rows 1000000.
type tableShape struct {
	name       string
	rows       int
	numbers    int
	categories []int     // how many values each has
	classEnds  []float64 // the share of the rows up to the end of each class but the last; nil for a number
	isWeighted bool
}

func evenClasses(n int) (ends []float64) {
	for class := 1; class < n; class++ {
		ends = append(ends, float64(class)/float64(n))
	}
	return ends
}

var tableShapes = []tableShape{
	{name: "a number", rows: 500_000, numbers: 20},
	{name: "a class of 0.5%", rows: 500_000, numbers: 20, classEnds: []float64{0.995}},
	{name: "weights", rows: 500_000, numbers: 20, classEnds: evenClasses(2), isWeighted: true},
	{name: "wide", rows: 20_000, numbers: 500, classEnds: evenClasses(2)},
	{name: "20 classes", rows: 50_000, numbers: 20, classEnds: evenClasses(20)},
	{name: "categories of up to 250", rows: 300_000, numbers: 6, categories: []int{10, 30, 100, 200, 250, 250}, classEnds: evenClasses(2)},
	{name: "small", rows: 10_000, numbers: 20, classEnds: evenClasses(2)},
}

func (s tableShape) columns() []string {
	return slices.Concat([]string{"label"}, numbered("x", s.numbers), numbered("c", len(s.categories)), numbered("w", int(one(s.isWeighted))))
}

// draw gives a row whose label is a score: five of the numbers, an effect of each category, and noise.
func (s tableShape) draw(random *rand.Rand, _ int) []any {
	cells, x := []any{nil}, make([]float64, s.numbers)
	for i := range x {
		x[i] = random.NormFloat64()
		cells = append(cells, x[i])
	}
	score := x[0] + 0.7*x[1]*x[2] + one(x[3] > 0.5) + math.Sin(3*x[4])/2 + random.NormFloat64()/2
	for column, values := range s.categories {
		code := random.IntN(values)
		score += 0.4 * rand.New(rand.NewPCG(uint64(column), uint64(code))).NormFloat64()
		cells = append(cells, fmt.Sprint("v", code))
	}
	if s.isWeighted {
		cells = append(cells, 0.5+1.5*random.Float64())
	}
	cells[0] = score
	return cells
}

// maker cuts that score into the shape's classes.
func (s tableShape) maker() maker {
	if s.classEnds == nil {
		return s.draw
	}
	random, scores := rand.New(rand.NewPCG(0, 0)), make([]float64, 20_000)
	for i := range scores {
		scores[i] = s.draw(random, i)[0].(float64)
	}
	slices.Sort(scores)
	return func(random *rand.Rand, row int) []any {
		cells := s.draw(random, row)
		cells[0] = sort.SearchFloat64s(s.classEnds, float64(sort.SearchFloat64s(scores, cells[0].(float64)))/float64(len(scores)))
		return cells
	}
}

// peersOn is a job whose times are the faster of LightGBM's and XGBoost's, and which prints LightGBM's loss.
func (b *bench) peersOn(database string) func() result {
	return func() result {
		if *python == "" {
			return result{}
		}
		r := must(*python, "bench/boosters.py", b.path(database))
		if _, err := fmt.Sscan(r.printed, &r.seconds, &r.predicting, &r.printed); err != nil {
			log.Panic(err)
		}
		return r
	}
}

// shapes times 100 rounds of boosting on each.
func (b *bench) shapes() {
	const database = "shape.db"
	header("shape", "rows × columns", "fitting", "/ the faster peer", "scoring", "/ the faster peer", "loss", "LightGBM's")
	var fitting, scoring []float64
	for _, s := range tableShapes {
		size, draw := max(100, s.rows*(*rows/1000)/1000), s.maker()
		b.load(database, "t", s.columns(), size, 1, draw)
		b.load(database, "holdout", s.columns(), 20_000, 2, draw)
		options, loss := `"task": "classification"`, "e ->> 'log_loss'"
		if s.classEnds == nil {
			options, loss = `"task": "regression"`, "pow(e ->> 'rmse', 2)"
		} else if s.isWeighted {
			options += `, "weight": "w0"`
		}
		r := medians(b.inGo(database, training("m", `{"algorithm": "boost", "trees": 100, "learning_rate": 0.1, "max_leaves": 31, "l2": 1, `+options+"}")),
			b.inGo(database, "SELECT count(prediction) FROM tree_score('m', 't')"), b.peersOn(database))
		fit, score, peers := r[0], r[1], r[2]
		row(s.name, fmt.Sprint(size, " × ", s.numbers+len(s.categories)), fit.String(), times(fit.seconds, peers.seconds),
			strconv.FormatFloat(score.seconds, 'g', 2, 64)+" s", times(score.seconds, peers.predicting),
			b.inGo(database, "SELECT format('%.4f', "+loss+") FROM (SELECT tree_evaluate('m', 'holdout') AS e)")().printed, peers.printed)
		fitting, scoring = append(fitting, fit.seconds/peers.seconds), append(scoring, score.seconds/peers.predicting)
		os.Remove(b.path(database))
	}
	if *python != "" {
		row("geometric mean", "", "", times(geometricMean(fitting), 1), "", times(geometricMean(scoring), 1), "", "")
		row("worst", "", "", times(slices.Max(fitting), 1), "", times(slices.Max(scoring), 1), "", "")
	}
}

func geometricMean(ratios []float64) float64 {
	product := 1.0
	for _, ratio := range ratios {
		product *= ratio
	}
	return math.Pow(product, 1/float64(len(ratios)))
}
