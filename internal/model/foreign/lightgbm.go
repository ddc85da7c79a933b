package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// LightGBM's text is a header and then each tree, all as lines of key=value. After the trees
// come its parameters as [key: value], and the categories of a pandas frame.

// The bits of a split's decision_type.
const (
	isCategorical = 1 << iota
	defaultIsLeft
	zeroIsMissing
	nanIsMissing
)

// nearZero is the size up to which LightGBM reads a number as 0.
const nearZero = float64(float32(1e-35))

// A section is some of those lines. It remembers the first that cannot be read.
type section struct {
	lines map[string]string
	err   error
}

func newSection(text, separator string) *section {
	s := &section{lines: map[string]string{}}
	for line := range strings.Lines(text) {
		key, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), separator)
		s.lines[key] = rest
	}
	return s
}

// numbers reads a line that must have that many.
func (s *section) numbers(key string, count int) (list []float64) {
	for field := range strings.FieldsSeq(s.lines[key]) {
		x, err := strconv.ParseFloat(field, 64)
		if err != nil {
			s.err = cmp.Or(s.err, damaged("%s holds %.20q", key, field))
		}
		list = append(list, x)
	}
	if len(list) != count && count != anyCount {
		s.err = cmp.Or(s.err, damaged("%s has %d numbers in place of %d", key, len(list), count))
	}
	return list
}

const anyCount = -1

func (s *section) whole(key string) int { return whole(s.lines[key]) }

func readLightGBM(text string) (*ensemble, error) {
	body, rest, isWhole := strings.Cut(text, "\nend of trees")
	if !isWhole && strings.Contains(text, "\nversion=v2") { // which before 2.2 had no such line
		body, rest, isWhole = strings.Cut(text, "\nfeature importances:")
	}
	if !isWhole {
		return nil, damaged("it ends before its last tree")
	}
	const treeLines = 25
	if strings.Count(text, "\n") > treeLines*mostTrees || strings.Count(body, "\nTree=") > mostTrees {
		return nil, tooMany("trees", mostTrees)
	} else if strings.Count(text, " ")+strings.Count(text, ",")+strings.Count(text, ":") > mostNumbers {
		return nil, tooMany("numbers", mostNumbers)
	}
	parts := strings.Split(body, "\nTree=")
	header, parameters := newSection(parts[0], "="), newSection(strings.ReplaceAll(rest, "]\r", "]"), ": ")
	parameter := func(key string) string { return strings.TrimSuffix(parameters.lines["["+key], "]") }
	if sizes, hasSizes := header.lines["tree_sizes"]; hasSizes && len(strings.Fields(sizes)) != len(parts)-1 {
		return nil, damaged("it has %d of the %d trees that its tree_sizes lists", len(parts)-1, len(strings.Fields(sizes)))
	}
	e := &ensemble{library: model.LightGBM}
	factor, err := e.setLightGBMObjective(header.lines["objective"], parameter)
	if err = cmp.Or(err, e.setScores(header.whole("num_tree_per_iteration"))); err != nil {
		return nil, err
	}
	if _, isForest := header.lines["average_output"]; isForest {
		factor /= float64(max(1, (len(parts)-1)/len(e.trees)))
	}
	if err := e.setLightGBMColumns(header); err != nil {
		return nil, err
	}
	for i, part := range parts[1:] {
		t, err := e.readLightGBMTree(newSection(part, "="), factor)
		if err != nil {
			return nil, err
		}
		e.trees[i%len(e.trees)] = append(e.trees[i%len(e.trees)], t)
	}
	_, pandas, _ := strings.Cut(rest, "\npandas_categorical:")
	return e, e.setPandasCategories(pandas, parameter("categorical_feature"))
}

// setLightGBMObjective also gives what the trees' answers are multiplied by.
func (e *ensemble) setLightGBMObjective(line string, parameter func(string) string) (factor float64, err error) {
	name, settings, _ := strings.Cut(line, " ")
	if slices.Contains(strings.Fields(settings), "sqrt") {
		return 0, cannotScore("reg_sqrt")
	}
	switch name {
	case "regression", "regression_l1", "huber", "fair", "mape":
	case "quantile":
		e.aimAtQuantile(parameter("alpha"))
	case "poisson":
		e.aimAtPower("1")
	case "gamma":
		e.aimAtPower("2")
	case "tweedie":
		e.aimAtPower(parameter("tweedie_variance_power"))
	case "binary":
		e.link = model.Logit
		if factor, err = strconv.ParseFloat(strings.TrimPrefix(settings, "sigmoid:"), 64); err != nil {
			return 0, damaged("its objective has no sigmoid")
		}
		return factor, nil
	case "cross_entropy":
		e.setShareAsClasses()
	case "multiclass":
		e.link = model.Softmax
	case "lambdarank", "rank_xendcg", "custom", "": // whose answer is the sum itself
	default:
		return 0, unknownObjective(name)
	}
	return 1, nil
}

func (e *ensemble) setLightGBMColumns(header *section) error {
	isSpace := func(r rune) bool { return r == ' ' } // a name may hold other kinds
	names, infos := strings.FieldsFunc(header.lines["feature_names"], isSpace), strings.Fields(header.lines["feature_infos"])
	if len(names) != len(infos) || len(names) != header.whole("max_feature_idx")+1 {
		return damaged("its lists of columns disagree")
	} else if len(names) > schema.MaxFeatures {
		return tooMany("columns", schema.MaxFeatures)
	}
	for i, name := range names {
		c := column{name: name, span: infos[i], isFlag: infos[i] == "[0:1]"}
		// A number has [least:greatest], and a category its codes between colons.
		for field := range strings.SplitSeq(infos[i], ":") {
			if code, err := strconv.ParseInt(field, 10, 32); err == nil && code >= 0 {
				c.codes = append(c.codes, int32(code))
			}
		}
		e.columns = append(e.columns, c)
	}
	return nil
}

// setPandasCategories names the categories. The file lists those of each category column of the
// frame, but without the columns' names. They are mostly the columns that it marks as categorical.
func (e *ensemble) setPandasCategories(text, declared string) error {
	var lists [][]value.Value
	if strings.Count(text, ",") > mostCategories {
		return tooMany("categories", mostCategories)
	} else if text != "" && json.NewDecoder(strings.NewReader(text)).Decode(&lists) != nil {
		return damaged("its pandas_categorical is not a list of lists")
	}
	isDeclared, spans := map[string]bool{}, map[string]string{}
	for number := range strings.SplitSeq(declared, ",") {
		isDeclared[number] = true
	}
	var marked []*column
	for i := range e.columns {
		if c := &e.columns[i]; c.codes != nil || isDeclared[strconv.Itoa(i)] {
			marked = append(marked, c)
		} else {
			spans[c.span] = c.name
		}
	}
	if text == "" && len(marked) > 0 {
		e.whyUnnamed, e.unnamedColumns = "the file lacks its last line, pandas_categorical, which names the categories; it was cut short, or not saved from Python", len(marked)
		return nil
	}
	fits := len(lists) == len(marked)
	for i := 0; fits && i < len(lists); i++ {
		fits = !slices.ContainsFunc(marked[i].codes, func(code int32) bool { return int(code) >= len(lists[i]) })
	}
	if !fits {
		e.whyUnnamed, e.unnamedColumns = "the frame's category columns are not those that the file marks as categorical, as where some are ordered, so it does not say which is which", len(lists)
		return nil
	}
	for i, list := range lists {
		marked[i].categories = list
		if rival, mayOwnIt := spans[fmt.Sprintf("[0:%d]", len(list)-1)]; mayOwnIt && len(list) > 2 {
			shown, _ := value.Marshal(list[:min(len(list), 20)]) // values always marshal
			marked[i].categories = nil
			e.doubt(fmt.Sprintf("the file does not say whether the categories %s are those of %s or of %s", shown, suggest.Quote(marked[i].name), suggest.Quote(rival)))
		}
	}
	return nil
}

func (e *ensemble) readLightGBMTree(s *section, factor float64) (tree, error) {
	if s.whole("is_linear") != 0 {
		return nil, cannotScore("linear leaves")
	}
	leaves := s.whole("num_leaves")
	if leaves < 1 {
		return nil, damaged("a tree has no leaves")
	}
	splits, values := leaves-1, s.numbers("leaf_value", leaves)
	counts := []float64{1}
	if s.lines["leaf_count"] != "" || splits > 0 {
		counts = s.numbers("leaf_count", leaves)
	}
	columns, gains, thresholds := s.numbers("split_feature", splits), s.numbers("split_gain", splits), s.numbers("threshold", splits)
	kinds, children := s.numbers("decision_type", splits), [2][]float64{s.numbers("left_child", splits), s.numbers("right_child", splits)}
	ends, words := s.numbers("cat_boundaries", anyCount), s.numbers("cat_threshold", anyCount)
	if s.err != nil {
		return nil, s.err
	}
	if !slices.IsSorted(ends) || len(ends) > 0 && !(ends[0] >= 0 && ends[len(ends)-1] <= float64(len(words))) {
		return nil, damaged("its cat_boundaries are out of order")
	}
	for _, word := range words {
		e.namedCodes += bits.OnesCount32(uint32(word))
	}
	if e.namedCodes > mostCodes {
		return nil, tooMany("categories in its splits", mostCodes)
	}
	t, groups := make(tree, splits), 0
	for i := range t {
		n, kind := &t[i], int(kinds[i])
		n.column, n.gain = int(columns[i]), gains[i]
		for side, child := range children {
			n.children[side] = int(child[i])
			if child[i] < 0 { // a leaf's number, complemented
				n.children[side] = splits + ^int(child[i])
			}
		}
		if kind&isCategorical == 0 {
			e.setLightGBMThreshold(n, thresholds[i], kind)
			continue
		}
		// Each such split has the next set of codes, as bits.
		if thresholds[i] != float64(groups) || groups+1 >= len(ends) {
			return nil, damaged("a split lacks its categories")
		}
		n.isGroup, n.nullTo, n.codes = true, 1, setBits(words[int(ends[groups]):int(ends[groups+1])])
		groups++
	}
	for i := range leaves {
		t = append(t, node{isLeaf: true, value: values[i] * factor, weight: counts[i]})
	}
	e.rows = max(e.rows, int64(min(info.Total(counts), 1e18)))
	return t, nil
}

func (e *ensemble) setLightGBMThreshold(n *node, threshold float64, kind int) {
	n.atMost = threshold
	if -nearZero <= threshold && threshold < 0 {
		n.atMost = math.Nextafter(-nearZero, -1)
	} else if 0 <= threshold && threshold < nearZero {
		n.atMost = nearZero
	}
	nullIsLeft := kind&defaultIsLeft != 0
	if kind&(zeroIsMissing|nanIsMissing) == 0 { // training met no NULL, which is then read as 0
		nullIsLeft = 0 <= threshold
	}
	if !nullIsLeft {
		n.nullTo = 1
	}
	if uint(n.column) < uint(len(e.columns)) {
		c := &e.columns[n.column]
		c.zeroIsNull = c.zeroIsNull || kind&zeroIsMissing != 0
		c.isFlag = c.isFlag && (threshold == nearZero || threshold > 1)
	}
}

func setBits(words []float64) (codes []int32) {
	for i, word := range words {
		for left := uint32(word); left != 0 && i < 1<<26; left &= left - 1 {
			codes = append(codes, int32(32*i+bits.TrailingZeros32(left)))
		}
	}
	return codes
}
