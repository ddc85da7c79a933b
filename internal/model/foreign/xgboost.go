package foreign

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// xgboostFile is what we need of XGBoost's JSON. It writes its parameters as texts.
type xgboostFile struct {
	Version []int
	Learner *struct {
		Attributes   map[string]string
		FeatureNames []string          `json:"feature_names"`
		FeatureTypes []string          `json:"feature_types"`
		Booster      xgboostBooster    `json:"gradient_booster"`
		Parameters   map[string]string `json:"learner_model_param"`
		Objective    struct {
			Name     string
			Quantile map[string]string `json:"quantile_loss_param"`
			Tweedie  map[string]string `json:"tweedie_regression_param"`
		}
	}
}

type xgboostBooster struct {
	Name    string
	Weights []float32       `json:"weight_drop"` // of the trees, after dropout
	Inner   *xgboostBooster `json:"gbtree"`
	Model   struct {
		Trees      []xgboostTree
		ScoreOf    []int             `json:"tree_info"`
		Weights    []float32         `json:"weight_drop"`
		Parameters map[string]string `json:"gbtree_model_param"`
		Categories struct {
			Columns []xgboostCategories `json:"enc"`
		} `json:"cats"`
	}
}

type xgboostTree struct {
	Left        []int             `json:"left_children"`
	Right       []int             `json:"right_children"`
	Columns     []int             `json:"split_indices"`
	Numbers     []float32         `json:"split_conditions"` // a threshold, or a leaf's value
	Gains       []float32         `json:"loss_changes"`
	Hessians    []float32         `json:"sum_hessian"`
	NullIsLeft  []flag            `json:"default_left"`
	Codes       []int32           `json:"categories"`
	Groups      []int             `json:"categories_nodes"`
	GroupStarts []int             `json:"categories_segments"`
	GroupSizes  []int             `json:"categories_sizes"`
	Parameters  map[string]string `json:"tree_param"`
}

// A flag is written as 0 or 1, and by older versions as false or true.
type flag bool

func (f *flag) UnmarshalJSON(text []byte) error {
	*f = text[0] == '1' || text[0] == 't'
	return nil
}

// xgboostCategories are a column's names: numbers, or else texts end to end as signed bytes.
type xgboostCategories struct {
	Offsets []int
	Values  []value.Value
}

func readXGBoost(text []byte, names Names) (*ensemble, error) {
	const treeObjects = 2
	if bytes.Count(text, []byte("{")) > treeObjects*mostTrees {
		return nil, tooMany("trees", mostTrees)
	} else if bytes.Count(text, []byte(",")) > mostNumbers {
		return nil, tooMany("numbers", mostNumbers)
	}
	var file xgboostFile
	if err := json.Unmarshal(strictJSON(text), &file); err != nil {
		return nil, damaged("%.200s", err)
	} else if file.Learner == nil {
		return nil, errors.New("this JSON is not what XGBoost's save_model writes; for LightGBM too use save_model, and not dump_model")
	}
	l, e := file.Learner, &ensemble{library: model.XGBoost}
	booster := cmp.Or(l.Booster.Inner, &l.Booster)
	if booster.Name != "gbtree" {
		return nil, cannotScore(fmt.Sprintf("the booster %.40q", booster.Name))
	}
	if targets := whole(l.Parameters["num_target"]); targets > 1 {
		return nil, cannotScore("several outputs")
	}
	err := e.setXGBoostObjective(l.Objective.Name, l.Objective.Quantile["quantile_alpha"], l.Objective.Tweedie["tweedie_variance_power"])
	if err = cmp.Or(err, e.setScores(max(1, whole(l.Parameters["num_class"])))); err != nil {
		return nil, err
	}
	err = cmp.Or(e.setBaseScores(l.Parameters["base_score"]), e.setXGBoostColumns(whole(l.Parameters["num_feature"]), l.FeatureNames, booster.Model.Categories.Columns))
	if err != nil {
		return nil, err
	}
	e.doubtXGBoostCategories(file.Version, l.FeatureTypes, len(l.FeatureNames) > 0)
	e.setXGBoostMissing(names.Missing, l.Attributes["scikit_learn"])
	trees, scoreOf, weights := booster.Model.Trees, booster.Model.ScoreOf, append(l.Booster.Weights, booster.Model.Weights...)
	if len(scoreOf) != len(trees) || len(weights) > 0 && len(weights) != len(trees) {
		return nil, damaged("its lists of trees disagree")
	}
	kept, err := e.keptTrees(booster, l.Attributes, names.Rounds)
	if err != nil {
		return nil, err
	}
	for i := range kept {
		weight := float32(1)
		if len(weights) > 0 {
			weight = weights[i]
		}
		t, err := trees[i].read(float64(weight))
		if err != nil {
			return nil, err
		} else if uint(scoreOf[i]) >= uint(len(e.trees)) {
			return nil, damaged("a tree is for no class")
		}
		e.trees[scoreOf[i]] = append(e.trees[scoreOf[i]], t)
	}
	return e, nil
}

// strictJSON replaces the NaN and Infinity that XGBoost writes outside of texts.
func strictJSON(text []byte) (strict []byte) {
	done, inText := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inText = !inText
		case inText && c == '\\':
			i++
		case !inText && bytes.HasPrefix(text[i:], []byte("NaN")):
			strict, done = append(append(strict, text[done:i]...), '0'), i+len("NaN")
		case !inText && bytes.HasPrefix(text[i:], []byte("Infinity")):
			strict, done = fmt.Append(append(strict, text[done:i]...), float32(math.MaxFloat32)), i+len("Infinity")
		}
	}
	if strict == nil {
		return text
	}
	return append(strict, text[done:]...)
}

func (e *ensemble) setXGBoostObjective(name, quantile, power string) error {
	switch name {
	case "reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror":
	case "reg:quantileerror":
		e.aimAtQuantile(quantile)
	case "count:poisson":
		e.aimAtPower("1")
	case "reg:gamma":
		e.aimAtPower("2")
	case "reg:tweedie":
		e.aimAtPower(power)
	case "binary:logistic":
		e.link = model.Logit
	case "reg:logistic":
		e.setShareAsClasses()
	case "multi:softprob", "multi:softmax":
		e.link = model.Softmax
	case "rank:pairwise", "rank:ndcg", "rank:map": // whose answer is the sum itself
	default:
		return unknownObjective(name)
	}
	return nil
}

// setBaseScores takes one for all scores, or one for each. Except for softmax, they are predictions and not yet scores.
func (e *ensemble) setBaseScores(text string) error {
	bases := strings.Split(strings.Trim(text, "[]"), ",")
	for i := range e.start {
		base, err := strconv.ParseFloat(strings.TrimSpace(bases[i%len(bases)]), 32)
		if err != nil || len(bases) != 1 && len(bases) != len(e.start) {
			return damaged("its base score is %.40q", text)
		}
		e.start[i] = base
		switch e.link {
		case model.Log:
			e.start[i] = math.Log(base)
		case model.Logit:
			if 0 <= base && base <= 1 { // which XGBoost keeps this far from the ends
				base = max(1e-6, min(base, float64(float32(1-1e-6))))
			}
			e.start[i] = math.Log(base / (1 - base))
		}
	}
	return nil
}

func (e *ensemble) setXGBoostColumns(count int, names []string, categories []xgboostCategories) error {
	if count < 1 || len(names) > 0 && len(names) != count || len(categories) > 0 && len(categories) != count {
		return damaged("its lists of columns disagree")
	}
	for i := range min(count, schema.MaxFeatures+1) {
		c := column{name: fmt.Sprint("f", i)}
		if len(names) > 0 {
			c.name = names[i]
		}
		if len(categories) > 0 && len(categories[i].Values) > 0 {
			c.categories = categories[i].read()
		}
		e.columns = append(e.columns, c)
	}
	return nil
}

// doubtXGBoostCategories counts the columns of a frame whose categories the file does not name, or names wrongly.
// Versions before 3.1 keep no names. Those before 3.4 cut them by their characters where they mean bytes.
func (e *ensemble) doubtXGBoostCategories(version []int, kinds []string, mayBeFrame bool) {
	isPastASCII := func(name value.Value) bool {
		return slices.ContainsFunc(name.Bytes(), func(b byte) bool { return b >= utf8.RuneSelf })
	}
	for i, kind := range kinds[:min(len(kinds), len(e.columns))] {
		c := &e.columns[i]
		c.isFlag = kind == "i" // for indicator
		if slices.Compare(version, []int{3, 4}) < 0 && slices.ContainsFunc(c.categories, isPastASCII) {
			c.categories = nil
			e.doubt(fmt.Sprintf("XGBoost before 3.4 garbles the names of categories that are not ASCII, as in %s", suggest.Quote(c.name)))
		} else if kind == "c" && c.categories == nil && mayBeFrame {
			e.doubt(fmt.Sprintf("the file has only the codes of the categories of %s, as XGBoost before 3.1 keeps no names", suggest.Quote(c.name)))
		}
	}
}

// savedMissing matches in the settings of an estimator, which versions before 2.0 kept.
var savedMissing = pattern.Lazy(`"missing": *(NaN|-?[\d.]+(e[-+]?\d+)?)`)

func (e *ensemble) setXGBoostMissing(given []float64, estimator string) {
	e.missing = given
	switch saved := savedMissing().FindStringSubmatch(estimator); {
	case given != nil:
	case saved == nil || saved[1] == "NaN" && e.columns[0].name == "f0": // whose matrix may have been sparse
		e.warnings = append(e.warnings, `Only NULL is taken for missing, as the file does not say. If training had missing=0 or a sparse matrix, give the option "missing": [0]; if not, [] ends this warning.`)
	case saved[1] != "NaN":
		x, _ := strconv.ParseFloat(saved[1], 64)
		e.missing = []float64{x}
	}
}

// keptTrees counts those that predict. After early stopping, XGBoost's estimators use the best round, and its Booster all.
func (e *ensemble) keptTrees(b *xgboostBooster, attributes map[string]string, rounds *int) (int, error) {
	trees, best := len(b.Model.Trees), max(0, min(whole(attributes["best_iteration"]), mostTrees))+1
	// Before 1.6 the file does not say how many trees a round grows side by side, but its best_ntree_limit counts them.
	parallel := cmp.Or(whole(b.Model.Parameters["num_parallel_tree"]), whole(attributes["best_ntree_limit"])/best)
	if run := slices.IndexFunc(b.Model.ScoreOf, func(score int) bool { return score != 0 }); run > 0 {
		parallel = run
	}
	perRound := len(e.trees) * max(1, min(parallel, trees))
	switch _, hasStopped := attributes["best_score"]; {
	case rounds != nil && (*rounds < 1 || *rounds > trees/perRound):
		return 0, fmt.Errorf(`option "rounds" must be from 1 to the model's %d`, trees/perRound)
	case rounds != nil:
		return *rounds * perRound, nil
	case !hasStopped || best*perRound >= trees:
	case attributes["scikit_learn"] != "":
		return best * perRound, nil
	default:
		e.warnings = append(e.warnings, fmt.Sprintf(
			`All %d rounds are kept, as a Booster predicts with all. Training stopped early, so for the answers of an XGBClassifier or XGBRegressor give the option "rounds": %d.`, trees/perRound, best))
	}
	return trees, nil
}

// read gives nil if the offsets do not fit the texts.
func (c xgboostCategories) read() (categories []value.Value) {
	if len(c.Offsets) == 0 {
		return c.Values
	} else if !slices.IsSorted(c.Offsets) || c.Offsets[0] != 0 || c.Offsets[len(c.Offsets)-1] != len(c.Values) {
		return nil
	}
	var texts []byte
	for _, v := range c.Values {
		texts = append(texts, byte(v.Int()))
	}
	for i, end := range c.Offsets[1:] {
		categories = append(categories, value.TextBytes(texts[c.Offsets[i]:end]))
	}
	return categories
}

func (x *xgboostTree) read(weight float64) (tree, error) {
	if size := x.Parameters["size_leaf_vector"]; size != "" && size != "0" && size != "1" {
		return nil, cannotScore("several outputs in each leaf")
	}
	size := len(x.Left)
	if len(slices.Compact([]int{size, len(x.Right), len(x.Columns), len(x.Numbers), len(x.Gains), len(x.Hessians), len(x.NullIsLeft)})) > 1 ||
		len(x.GroupStarts) != len(x.Groups) || len(x.GroupSizes) != len(x.Groups) {
		return nil, damaged("a tree's lists disagree")
	}
	t := make(tree, size)
	for i := range t {
		if x.Left[i] == -1 {
			t[i] = node{isLeaf: true, value: float64(x.Numbers[i]) * weight, weight: float64(x.Hessians[i])}
			continue
		}
		t[i] = node{column: x.Columns[i], gain: float64(x.Gains[i]), children: [2]int{x.Left[i], x.Right[i]}, atMost: lastBelow(x.Numbers[i])}
		if !x.NullIsLeft[i] {
			t[i].nullTo = 1
		}
	}
	end := 0
	for group, i := range x.Groups {
		start, count := x.GroupStarts[group], x.GroupSizes[group]
		if uint(i) >= uint(size) || start < end || start > len(x.Codes) || uint(count) > uint(len(x.Codes)-start) {
			return nil, damaged("a split lacks its categories")
		}
		end = start + count
		t[i].isGroup, t[i].codes, t[i].codesTo = true, x.Codes[start:end], 1
	}
	if slices.ContainsFunc(x.Codes, func(code int32) bool { return code < 0 }) {
		return nil, damaged("a category's code is negative")
	}
	return t, nil
}

// lastBelow is the greatest number that is still below a threshold once it is rounded to four bytes, as XGBoost does.
func lastBelow(threshold float32) float64 {
	middle := (float64(threshold) + float64(math.Nextafter32(threshold, float32(math.Inf(-1))))) / 2
	if float32(middle) < threshold {
		return middle
	}
	return math.Nextafter(middle, math.Inf(-1))
}
