package derive

import (
	"iter"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Scores derives from a text what a linear model of all its terms predicts. A text is the
// vector of its known terms' rarities, scaled to a length of 1.
type Scores struct {
	Terms    []string  // ascending
	Rarities []float32 // of each term: its inverse document frequency
	List     []Score
	Case     Case

	places map[string]int32 // of Terms
}

// A Score predicts the number, or whether a row is of one class.
type Score struct {
	Class        string // "" for a number, and for the later of two classes
	Start, Scale float64
	Weights      []float32 // of each term
}

// NewScores makes them ready for use.
func NewScores(terms []string, rarities []float32, list []Score, c Case) *Scores {
	s := &Scores{Terms: terms, Rarities: rarities, List: list, Case: c, places: make(map[string]int32, len(terms))}
	for i, term := range terms {
		s.places[term] = int32(i)
	}
	return s
}

// termsOf yields a text's words between < and >, and their pieces of three and four bytes. Those
// let a word count that is misspelt, inflected, or a new model number. It also yields each pair of
// neighbouring words, which tells "not good" from "good".
func termsOf(text []byte) iter.Seq[[]byte] {
	const shortest, longest = 3, 4
	return func(yield func([]byte) bool) {
		var room [mostWordBytes + 2]byte
		var pairRoom [2*mostWordBytes + 1]byte
		pair := pairRoom[:0] // the last word, and a space
		for word := range wordsOf(text) {
			marked := append(append(append(room[:0], '<'), word...), '>')
			if !yield(marked) {
				return
			}
			if first, _ := utf8.DecodeRune(word); kindOf(first) != letter {
				pair = pair[:0]
				continue
			}
			if len(pair) > 0 && !yield(append(pair, word...)) {
				return
			}
			pair = append(append(pair[:0], word...), ' ')
			for size := shortest; size <= longest && size < len(marked); size++ {
				for at := range len(marked) - size + 1 {
					if !yield(marked[at : at+size]) {
						return
					}
				}
			}
		}
	}
}

// appendKnown lists the places of a text's terms, each once, and gives the length of its vector.
func (s *Scores) appendKnown(places []int32, cell *value.Value) (_ []int32, length float64) {
	var scratch [256]byte
	start := len(places)
	for term := range termsOf(s.Case.textOf(cell, scratch[:0])) {
		if place, isKnown := s.places[string(term)]; isKnown {
			places = append(places, place)
		}
	}
	slices.Sort(places[start:])
	places = places[:start+len(slices.Compact(places[start:]))]
	for _, place := range places[start:] {
		rarity := float64(s.Rarities[place])
		length += rarity * rarity
	}
	return places, max(1, math.Sqrt(length))
}

func (s *Scores) Apply(_ float64, cell *value.Value, features []float64) {
	var scratch [128]int32
	places, length := s.appendKnown(scratch[:0], cell)
	for i := range s.List {
		sum := 0.0
		for _, place := range places {
			sum += float64(s.List[i].Weights[place])
		}
		features[i] = s.List[i].of(sum / length)
	}
}

func (s *Score) of(sum float64) float64 {
	return max(-math.MaxFloat64, min((s.Start+sum)*s.Scale, math.MaxFloat64))
}

func (s *Scores) Features(column string) (features []schema.Feature) {
	for _, score := range s.List {
		name := "words(" + column + ")"
		if score.Class != "" {
			name = "words(" + column + ", " + score.Class + ")"
		}
		features = append(features, schema.Feature{Name: name})
	}
	return features
}

func (s *Scores) Only(features []int) schema.Deriver {
	return &Scores{s.Terms, s.Rarities, pick(s.List, features), s.Case, s.places}
}

func (s *Scores) Bytes() int64 { return int64(len(s.Terms) * (80 + 4*len(s.List))) }

func (*Scores) Form(int) schema.Form {
	return Opaque{`the model scores all the words of %s, which no other program can do; use tree_score, a single tree, or train with "text": false`}
}
