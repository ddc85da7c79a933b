package series

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Past is a schema.Deriver of a row's time and its series' columns. It gives what the series' own past
// expects then: a level, which follows a curve, and a season. The model's trees add what departs from that:
//
//	prediction = level + scale × (season + trees)
//
// Where the past is proportional, the scale follows the level. Otherwise it is the same at all times.
type Past struct {
	Calendar
	Label  string
	Keys   []int // the columns that name a series, among the model's features
	Season int   // in steps; 1 if there is none
	Closed []int // the phases of the season that no training row had, ascending

	IsProportional, IsNeverNegative bool

	// Knots are the ascending positions at which each curve is kept. It is straight between them, and flat beyond them.
	Knots []int
	// Growth is what a series' spread is multiplied by to give its errors that many steps ahead, at each knot.
	Growth []float64
	// Series ascend by their keys. New stands for any other.
	Series []Series
	New    Series
}

// A Series is what is kept of one.
type Series struct {
	Key       []int32 // the code of each of the Keys, or Null
	Last      int     // the position of its last row
	IsRunning bool
	Closed    []int // further phases that it never had, ascending
	// BaseScale is the scale, apart from the level. Change is the mean size of its change from one season to the next.
	BaseScale, Change float64
	Spread            Spread
	Levels            Packed // at each knot
	Seasons, Latest   Packed // at each phase: the season, and the last label
}

// A Spread is how far a series strays. Noise is the size of one step's change, and Drift the share of its square that each further step adds.
type Spread struct{ Noise, Drift float64 }

// At returns the size of the change over some steps.
func (s Spread) At(ahead int) float64 { return s.Noise * math.Sqrt(1+s.Drift*float64(ahead-1)) }

// Null is the code of NULL in a key.
const Null = -2

// An Output is one of the features of a Past.
type Output int

const (
	Expected Output = iota // the level and the season together
	Scale
	Seasonal   // the season alone
	ErrorSize  // the size of the errors, which grows with the steps ahead
	LastSeason // the label at the latest time that has this phase; NULL for a time that is not later
	Change
	Outputs // how many there are
)

func (p *Past) Features(string) (features []schema.Feature) {
	for _, name := range [Outputs]string{"past", "scale", "season", "spread", "last_season", "seasonal_change"} {
		features = append(features, schema.Feature{Name: name + "(" + p.Label + ")"})
	}
	return features
}

// Find returns the series of an encoded row.
func (p *Past) Find(row []float64) *Series {
	i, isKnown := sort.Find(len(p.Series), func(i int) int {
		for k, column := range p.Keys {
			if order := cmp.Compare(CodeOf(row[column]), p.Series[i].Key[k]); order != 0 {
				return order
			}
		}
		return 0
	})
	if !isKnown {
		return &p.New
	}
	return &p.Series[i]
}

// CodeOf returns the code that an encoded category has in a key.
func CodeOf(x float64) int32 {
	if math.IsNaN(x) {
		return Null
	}
	return int32(x)
}

// PhaseOf returns the place of a position in the season.
func PhaseOf(position, season int) int { return (position%season + season) % season }

// Farthest is the greatest position, either way, that is told apart from those beyond it.
const Farthest = 1 << 30

func (p *Past) OtherColumns() []int { return p.Keys }

func (p *Past) ApplyToRow(x float64, row, features []float64) {
	p.Fill(p.Find(row), p.boundedPosition(x), features)
}

// Apply is for a row that names no series.
func (p *Past) Apply(x float64, _ *value.Value, features []float64) {
	p.Fill(&p.New, p.boundedPosition(x), features)
}

func (p *Past) boundedPosition(x float64) int {
	return int(max(-Farthest, min(p.Position(x), Farthest)))
}

// Fill sets the Outputs of a series at a position.
func (p *Past) Fill(s *Series, position int, features []float64) {
	level, phase := p.along(position, s.Levels.At), PhaseOf(position, p.Season)
	features[Scale], features[Seasonal] = s.BaseScale, s.Seasons.At(phase)
	if p.IsProportional {
		features[Scale] += level
	}
	features[Expected] = level + float64(features[Scale]*features[Seasonal])

	ahead := max(1, position-s.Last)
	features[ErrorSize] = s.Spread.At(ahead) * p.along(ahead, func(knot int) float64 { return p.Growth[knot] })
	features[LastSeason], features[Change] = s.Latest.At(phase), s.Change
	if position <= s.Last || s == &p.New {
		features[LastSeason] = math.NaN()
	}
}

// along returns the height of a curve at a position, given its height at each knot.
func (p *Past) along(position int, at func(knot int) float64) float64 {
	position = max(p.Knots[0], min(position, p.Knots[len(p.Knots)-1]))
	next := max(1, sort.SearchInts(p.Knots, position))
	share := float64(position-p.Knots[next-1]) / float64(p.Knots[next]-p.Knots[next-1])
	return float64(at(next-1)*(1-share)) + float64(at(next)*share)
}

// Predict returns the number for a row's Outputs and the sum of its trees.
func (p *Past) Predict(features []float64, trees float64) float64 {
	x := features[Expected] + float64(features[Scale]*trees)
	if p.IsNeverNegative {
		x = max(0, x)
	}
	return max(-math.MaxFloat64, min(x, math.MaxFloat64))
}

// Pattern returns how far a prediction lies from its level, in units of the scale: the season and the trees together.
func Pattern(features []float64, prediction float64) float64 {
	if features[Scale] == 0 {
		return 0
	}
	return features[Seasonal] + (prediction-features[Expected])/features[Scale]
}

// ErrorFactor returns how much larger the errors are at some pattern. In a proportional series they grow with its root, as a count's do.
func ErrorFactor(pattern float64, isProportional bool) float64 {
	const least = 0.1
	if !isProportional {
		return 1
	}
	return math.Sqrt(max(least, 1+pattern))
}

// Ahead lists the positions of the next steps. It passes over the closed phases, such as weekends.
func (p *Past) Ahead(steps int) (positions []int) {
	for position := 1; len(positions) < steps; position++ {
		if _, isClosed := slices.BinarySearch(p.Closed, PhaseOf(position, p.Season)); !isClosed {
			positions = append(positions, position)
		}
	}
	return positions
}

// IsOpen reports whether a series may have a row at a position that is not closed for all.
func (p *Past) IsOpen(s *Series, position int) bool {
	_, isClosed := slices.BinarySearch(s.Closed, PhaseOf(position, p.Season))
	return !isClosed
}

// A Form says that a feature is one of a Past's, which SQL works out together with the prediction.
type Form struct{}

func (Form) IsExpression() bool { return false }

func (*Past) Form(int) schema.Form { return Form{} }

// Only returns all the features, as the prediction and its range need them.
func (p *Past) Only([]int) schema.Deriver { return p }

func (p *Past) Bytes() int64 {
	const seriesBytes = 250
	return int64((1 + len(p.Series)) * (seriesBytes + 4*(len(p.Keys)+len(p.Knots)+2*p.Season)))
}
