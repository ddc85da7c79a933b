package derive

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Statistics derives from a code what the training rows with that code were like.
type Statistics struct {
	Numbers []float64 // the codes of a numeric column, ascending; nil for categories
	List    []Statistic
	// RareRows had a number that is not listed, or would not be without them. Only training knows them.
	RareRows int

	places map[float64]int // of Numbers
}

// placeBytes is the memory of a number and its place.
const placeBytes = 48

// A Statistic is a number for each code.
type Statistic struct {
	Kind    StatisticKind
	Class   string // of a Share
	Values  []float64
	Unknown float64 // for a code that training did not see
}

// A StatisticKind says what a Statistic is. The numbers are stored.
type StatisticKind uint8

const (
	Count StatisticKind = iota // of the code's rows
	Mean                       // their smoothed mean label
	Share                      // their smoothed share of one class
)

// NewStatistics makes them ready for use.
func NewStatistics(numbers []float64, list []Statistic) *Statistics {
	s := &Statistics{Numbers: numbers, List: list, places: make(map[float64]int, len(numbers))}
	for i, x := range numbers {
		s.places[x] = i
	}
	return s
}

// placeOf is where an encoded cell has its statistics. It is below 0 for an unknown one.
func (s *Statistics) placeOf(x float64) int {
	if s.Numbers == nil {
		return int(x)
	}
	if place, isKnown := s.places[x]; isKnown {
		return place
	}
	return schema.Unseen
}

func (s *Statistics) Apply(x float64, _ *value.Value, features []float64) {
	place := s.placeOf(x)
	for i := range s.List {
		features[i] = s.List[i].Unknown
		if place >= 0 {
			features[i] = s.List[i].Values[place]
		}
	}
}

func (s *Statistics) Features(column string) (features []schema.Feature) {
	for _, statistic := range s.List {
		name := [...]string{Count: "count(" + column + ")", Mean: "mean(" + column + ")", Share: "share(" + column + ", " + statistic.Class + ")"}
		features = append(features, schema.Feature{Name: name[statistic.Kind]})
	}
	return features
}

func (s *Statistics) Only(features []int) schema.Deriver {
	return &Statistics{s.Numbers, pick(s.List, features), s.RareRows, s.places}
}

func (s *Statistics) Bytes() int64 {
	return int64(placeBytes*len(s.Numbers) + 8*len(s.List)*len(s.List[0].Values))
}

func (s *Statistics) Form(feature int) schema.Form {
	return Lookup{&s.List[feature], s.Numbers, s.RareRows}
}
