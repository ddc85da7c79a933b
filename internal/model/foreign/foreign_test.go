package foreign_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/foreign"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

const xgboost = `{"learner": {"attributes": {"best_iteration": "0", "scikit_learn": "{}"}, "learner_model_param": {"base_score": "[5E-1]", "num_feature": "2", "num_class": "0"},
"objective": {"name": "binary:logistic"}, "gradient_booster": {"name": "gbtree", "weight_drop": [1], "model": {"tree_info": [0],
"cats": {"enc": [{}, {"offsets": [0, 1, 2], "values": [97, 98]}]}, "trees": [{"left_children": [1, -1, 3, -1, -1], "right_children": [2, -1, 4, -1, -1],
"split_indices": [0, 0, 1, 0, 0], "split_conditions": [0.1, -1, NaN, 3, 4], "loss_changes": [4, 0, 1, 0, 0], "sum_hessian": [5, 3, 2, 1, 1], "default_left": [0, 0, 1, 0, 0],
"categories": [1], "categories_nodes": [2], "categories_segments": [0], "categories_sizes": [1]}]}}}}`

const lightGBM = "tree;num_tree_per_iteration=1;max_feature_idx=1;objective=binary sigmoid:1;feature_names=x c;feature_infos=[0:9] -1:0:1:2;Tree=0;num_leaves=3;split_feature=0 1;split_gain=9 4;threshold=5 0;decision_type=2 1;left_child=-1 -2;right_child=1 -3;leaf_value=-1 0 2;leaf_count=4 3 3;cat_boundaries=0 1;cat_threshold=5;end of trees;pandas_categorical:[[1, 2, 3]]"

// FuzzImport checks that whatever is accepted can be stored, read again and scored.
func FuzzImport(f *testing.F) {
	example, err := os.ReadFile(testenv.Root("examples", "loans_lightgbm.txt"))
	testenv.Check(f, err)
	for _, seed := range []string{xgboost, strings.ReplaceAll(lightGBM, ";", "\n"), string(example)} {
		if _, err := foreign.Import([]byte(seed), foreign.Names{}); err != nil {
			f.Fatal(err)
		}
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := foreign.Import(file, foreign.Names{})
		if err != nil {
			return
		}
		stored, err := m.Encode()
		testenv.Check(t, err)
		compact, err := predict.Decode(stored)
		testenv.Check(t, err)
		_, err = compact.Answers(t.Context(), 1, 200, func(_ int, row []float64) { clear(row) })
		testenv.Check(t, err)
	})
}

func TestASmallFileCannotClaimMuchMemory(t *testing.T) {
	words := strings.Replace(strings.Replace(lightGBM, "cat_threshold=5", "cat_threshold="+strings.Repeat("-1 ", 20_000), 1), "cat_boundaries=0 1", "cat_boundaries=0 20000", 1)
	for file, limit := range map[string]string{
		strings.ReplaceAll(words, ";", "\n"):                                                   "200000 categories",
		strings.Replace(xgboost, `"trees": [`, `"trees": [`+strings.Repeat("{},", 500_000), 1): "200000 trees",
	} {
		if _, err := foreign.Import([]byte(file), foreign.Names{}); err == nil || !strings.Contains(err.Error(), limit) {
			t.Errorf("got %v; want the limit of %s", err, limit)
		}
	}
}

// scoreOf is the log-odds that a file's model gives to a row of its two columns.
func scoreOf(t *testing.T, file string, names foreign.Names, row ...value.Value) float64 {
	compact := predict.Compile(tabletest.Must(foreign.Import([]byte(file), names)))
	encoded, vote := make([]float64, len(row)), compact.NewVote()
	for i, cell := range row {
		encoded[i] = tabletest.Must(compact.Features[i].Encode(cell))
	}
	vote.Predict(encoded)
	return math.Round(1e6*math.Log(vote.Share(1)/vote.Share(0))) / 1e6
}

func TestEachRowGoesTheWayThatItsLibrarySendsIt(t *testing.T) {
	null, a, b, light := value.Value{}, value.Text("a"), value.Text("b"), strings.ReplaceAll(lightGBM, ";", "\n")
	for _, c := range []struct {
		file  string
		names foreign.Names
		x, c  value.Value
		want  float64
	}{
		{file: xgboost, x: value.Float(0.09), c: a, want: -1},
		{file: xgboost, x: value.Float(0.1), c: a, want: 3}, // which as a 4-byte float is the threshold, and so not below it
		{file: xgboost, x: null, c: b, want: 4},
		{file: xgboost, x: null, c: null, want: 3},
		{file: xgboost, names: foreign.Names{Missing: []float64{0}}, x: value.Int(0), c: b, want: 4},
		{file: strings.Replace(xgboost, "5E-1", "2E-1", 1), x: value.Int(0), c: a, want: -2.386294}, // −1 + ln ¼
		{file: strings.Replace(xgboost, `"weight_drop": [1]`, `"weight_drop": [0.5]`, 1), x: null, c: b, want: 2},
		{file: light, x: value.Int(5), c: null, want: -1},
		{file: light, x: null, c: null, want: -1},
		{file: light, x: value.Int(6), c: value.Int(3), want: 0}, // the code 2, whose bit is set in 5
		{file: light, x: value.Int(6), c: value.Int(2), want: 2},
		{file: light, x: value.Int(6), c: null, want: 2},
		{file: strings.Replace(light, "sigmoid:1", "sigmoid:3", 1), x: value.Int(6), c: null, want: 6},
	} {
		if got := scoreOf(t, c.file, c.names, c.x, c.c); got != c.want {
			t.Errorf("%.9q gives %v and %v the score %v; want %v", c.file, c.x, c.c, got, c.want)
		}
	}
}

func TestAFileThatHasLostSomethingIsRefused(t *testing.T) {
	light := strings.ReplaceAll(lightGBM, ";", "\n")
	for file, cause := range map[string]string{
		strings.Replace(light, "Tree=0", "tree_sizes=9 9\nTree=0", 1):                                                      "1 of the 2 trees",
		light[:strings.Index(light, "pandas")]:                                                                             "last line",
		"{L\x00\x00\x00\x00\x00\x00\x00\x07learner{":                                                                       "ends too soon",
		strings.NewReplacer("97", "-61", `"attributes"`, `"feature_types": ["float", "c"], "attributes"`).Replace(xgboost): "garbles",
	} {
		if _, err := foreign.Import([]byte(file), foreign.Names{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v; want %q", err, cause)
		}
	}
}
