package id3_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
)

// Any options either train a model that can be stored and read, or are refused.
func FuzzOptions(f *testing.F) {
	for _, seed := range []string{
		`{}`, `{"algorithm": "forest", "trees": 2, "max_features": 1, "seed": -1}`, `{"order": ["windy"], "merge": 0}`,
		`{"task": "regression", "algorithm": "cart", "alpha": 1e308, "min_gain": 0}`, `{"class_weight": {"1": 1e12}, "weight": "w"}`,
		`{"cuts": {"x": [1, 2]}, "missing": ["a", 2], "max_leaves": 2, "confidence": 0.5}`, `{"categorical": ["x"], "class_weight": "balanced", "min_leaf": 1e-9}`,
		`{"criterion": "net_gain", "prune": "cost_complexity", "split": "binary", "max_depth": 9, "threads": 3, "exclude": ["w"], "numeric": ["x"]}`,
	} {
		f.Add(seed)
	}
	records := [][]string{{"x", "windy", "w", "y"}, {"1", "a", "1", "1"}, {"2", "b", "1e-300", "2"}, {"3", "", "1e300", "1"}, {"", "a", "0.5", "3"}}
	f.Fuzz(func(t *testing.T, text string) {
		var options, again id3.Options
		if options.UnmarshalJSON([]byte(text)) != nil || options.Trees != nil && *options.Trees > 200 {
			return
		}
		written, err := options.MarshalJSON()
		if err != nil || again.UnmarshalJSON(written) != nil {
			t.Fatalf("%s was read, but not once it had been written as %s: %v", text, written, err)
		}
		m, err := id3.Train(t.Context(), id3.Records(records), "y", options)
		if err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		stored, err := m.MarshalBinary()
		if err == nil {
			err = m.UnmarshalBinary(stored)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestUnsetIsNotZero(t *testing.T) {
	written, err := id3.Options{MaxDepth: new(0), Merge: new(false)}.MarshalJSON()
	if want := `{"max_depth":0,"merge":false}`; err != nil || !bytes.Equal(written, []byte(want)) {
		t.Errorf("got %s, %v; want %s", written, err, want)
	}
}

func TestNaNIsOneValueOfItsOwn(t *testing.T) {
	if got := id3.Entropy([]float64{1, math.NaN(), math.NaN(), 1}); got != 1 {
		t.Errorf("got %v bits, want 1", got)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	_, empty := new(id3.Model).Predict(nil)
	_, ragged := id3.Train(t.Context(), id3.Records([][]string{{"x", "y"}, {"1"}}), "y", id3.Options{})
	_, uneven := id3.InfoGain([]int{1}, []int{1, 2})
	for want, err := range map[string]error{"model is empty": empty, "one value for each": ragged, "1 labels but 2": uneven} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
