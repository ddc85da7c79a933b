package metrics

import (
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// LogLoss is the surprise, in nats, at an outcome that was given a probability.
// That is kept from 0 and 1, so that one sure mistake is not infinitely bad.
func LogLoss(probability float64) float64 {
	const margin = 1e-15
	return -math.Log(max(margin, min(probability, 1-margin)))
}

// Probabilities sums up how well a model's probabilities fit the classes.
type Probabilities struct {
	rankings       []Ranking // by each class's probability, where that is above 0
	support        []float64 // of each class
	weight         float64   // which includes the rows whose label is no class
	logLoss, brier info.Sum

	scores   int // in all rankings
	isCoarse bool

	// The rows that end at one node of a single tree are counted together, which
	// spares a pass over the classes for each.
	waiting []*alike
	byNode  map[predict.Ending]*alike
	shares  []model.Count
}

// alike is rows that got the same probabilities.
type alike struct {
	shares  []model.Count
	actuals map[int]float64
}

// mostScores bounds the memory of many classes' rankings. Past it, probabilities are rounded.
const mostScores = 1 << 21

func newProbabilities(classes int) *Probabilities {
	return &Probabilities{rankings: make([]Ranking, classes), support: make([]float64, classes), byNode: map[predict.Ending]*alike{}}
}

func (p *Probabilities) add(vote *predict.Vote, actual int, weight float64) {
	ending, isSingle := vote.Ending()
	if !isSingle {
		p.shares = vote.AppendShares(p.shares[:0])
		p.count(p.shares, []model.Count{{Class: int32(actual), Support: weight}})
		return
	}
	rows := p.byNode[ending]
	if rows == nil {
		rows = &alike{vote.AppendShares(nil), map[int]float64{}}
		p.byNode[ending], p.waiting = rows, append(p.waiting, rows)
	}
	rows.actuals[actual] += weight
}

func (p *Probabilities) countWaiting() {
	for _, rows := range p.waiting {
		var actuals []model.Count
		for _, class := range slices.Sorted(maps.Keys(rows.actuals)) {
			actuals = append(actuals, model.Count{Class: int32(class), Support: rows.actuals[class]})
		}
		p.count(rows.shares, actuals)
	}
	p.waiting = nil
	clear(p.byNode)
}

// count takes rows that share their probabilities. Both lists are in the order of the classes.
func (p *Probabilities) count(shares, actuals []model.Count) {
	squares, known := 0.0, 0.0
	for _, share := range shares {
		squares += share.Support * share.Support
	}
	for _, rows := range actuals {
		given := model.SupportOf(shares, int(rows.Class))
		squaredError := max(0, squares-given*given) + (1-given)*(1-given)
		if len(p.support) == 2 {
			miss := model.SupportOf(shares, 1) - value.Bool(rows.Class == 1).Float()
			squaredError = miss * miss
		}
		p.weight += rows.Support
		p.logLoss.Add(rows.Support * LogLoss(given))
		p.brier.Add(rows.Support * squaredError)
		if int(rows.Class) < len(p.support) {
			p.support[rows.Class], known = p.support[rows.Class]+rows.Support, known+rows.Support
		}
	}
	for _, share := range shares {
		if known > 0 && (len(p.support) > 2 || share.Class == 1) {
			positive := model.SupportOf(actuals, int(share.Class))
			p.rank(int(share.Class), share.Support, Counts{positive, known - positive})
		}
	}
	if p.scores > mostScores && len(p.support) > 2 && !p.isCoarse {
		p.coarsen()
	}
}

func (p *Probabilities) rank(class int, probability float64, rows Counts) {
	if p.isCoarse {
		probability = rounded(probability)
	}
	r := &p.rankings[class]
	p.scores -= r.Len()
	r.Add(probability, rows)
	p.scores += r.Len()
}

// AddChance is Add for probabilities, in bounded memory. Once they are too many to keep apart, they are rounded.
func (r *Ranking) AddChance(probability float64, rows Counts) {
	if r.isCoarse {
		probability = rounded(probability)
	}
	r.Add(probability, rows)
	if r.Len() > mostScores {
		r.coarsen()
	}
}

func (r *Ranking) coarsen() {
	fine := r.byScore
	*r = Ranking{isCoarse: true}
	for _, score := range slices.Sorted(maps.Keys(fine)) {
		r.Add(rounded(score), fine[score])
	}
}

// rounded keeps three digits of the distance from 0 or from 1, and of no less than a billionth.
func rounded(probability float64) float64 {
	const dropped = 1<<44 - 1
	near := math.Float64frombits(math.Float64bits(max(1e-9, min(probability, 1-probability))) &^ dropped)
	if probability > 0.5 {
		return 1 - near
	}
	return near
}

func (p *Probabilities) coarsen() {
	p.isCoarse, p.scores = true, 0
	for class := range p.rankings {
		p.rankings[class].coarsen()
		p.scores += p.rankings[class].Len()
	}
}

// LogLoss is the mean loss.
func (p *Probabilities) LogLoss() float64 {
	p.countWaiting()
	return p.logLoss.Value() / p.weight
}

// Brier is the mean squared error of the later of two classes' probability, or else of all, summed.
func (p *Probabilities) Brier() float64 {
	p.countWaiting()
	return p.brier.Value() / p.weight
}

// AUC is that of the later of two classes, or else the mean of each that occurs
// against the rest. It is NaN unless two occur.
func (p *Probabilities) AUC() float64 {
	p.countWaiting()
	var areas []float64
	known := info.Total(p.support)
	for class, positive := range p.support {
		if positive > 0 && positive < known && (len(p.support) > 2 || class == 1) {
			areas = append(areas, append(p.rankings[class].Curve(), Cutoff{0, Counts{positive, known - positive}}).AUC())
		}
	}
	return info.Total(areas) / float64(len(areas))
}

// AveragePrecision is that of the later of two classes. It is NaN unless that occurs.
func (p *Probabilities) AveragePrecision() float64 {
	p.countWaiting()
	return append(p.rankings[1].Curve(), Cutoff{0, Counts{p.support[1], p.support[0]}}).AveragePrecision()
}
