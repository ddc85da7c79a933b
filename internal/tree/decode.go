package tree

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// Decode reads and checks a stored model. It keeps none of the bytes.
func Decode(stored []byte) (*Model, error) {
	if !bytes.HasPrefix(stored, []byte(magic)) {
		return nil, errors.New("this BLOB is not a model; pass a model's name as TEXT, the column models.model, or a result of tree_fit")
	}
	if len(stored) < HeaderSize || len(stored) > MaxSize {
		return nil, damaged("its size is impossible")
	}
	if version := binary.LittleEndian.Uint16(stored[len(magic):]); version > formatVersion {
		return nil, newer(fmt.Sprintf("has format version %d", version))
	} else if version == 0 {
		return nil, damaged("its format version is 0")
	}
	if digest := sha256.Sum256(stored[HeaderSize:]); !bytes.HasSuffix(stored[:HeaderSize], digest[:]) {
		return nil, damaged("its checksum does not match")
	}

	m := &Model{}
	r := &reader{rest: stored[HeaderSize:]}
	for number := 0; len(r.rest) > 0; {
		head := r.take(5)
		if r.err != nil {
			break
		}
		tag, body := head[0], &reader{rest: r.take(int(binary.LittleEndian.Uint32(head[1:])))}
		switch {
		case tag == specSection && number == 0:
			body.spec(m)
			number++
		case tag == combineSection && number == 1:
			body.combine(m)
			number++
		case tag == treeSection && number == 2:
			m.Trees = append(m.Trees, body.tree(m))
		case tag == reportSection:
			body.require(json.Unmarshal(body.take(len(body.rest)), &m.Report) == nil, "its report is not JSON")
		case 'a' <= tag && tag <= 'z':
			continue
		case tag == specSection || tag == combineSection || tag == treeSection:
			return nil, damaged("its sections are out of order")
		default:
			return nil, newer(fmt.Sprintf("needs section %q", tag))
		}
		if body.require(len(body.rest) == 0, "a section is too long"); body.err != nil {
			return nil, body.err
		}
	}
	if r.require(len(m.Trees) == 1 || m.Forest && len(m.Trees) > 1, "it has the wrong number of trees"); r.err != nil {
		return nil, r.err
	}
	return m, nil
}

func newer(what string) error {
	return fmt.Errorf("the model %s, which only a newer release can read; upgrade sqlite-dtree", what)
}

func (r *reader) spec(m *Model) {
	m.Label = r.feature()
	classes := len(m.Label.Categories)
	r.require(m.Label.Kind == data.Numeric || 0 < classes && classes <= data.MaxClasses, "its label is impossible")
	m.Features = list(r, 6, r.feature)
	r.require(len(m.Features) <= data.MaxFeatures, "it has too many features")
	names := map[string]bool{}
	for i := 0; i < len(m.Features) && r.err == nil; i++ {
		name := data.Fold(m.Features[i].Name)
		r.require(!names[name], "two features have one name")
		names[name] = true
	}
}

func (r *reader) feature() data.Feature {
	f := data.Feature{Name: string(r.bytes())}
	f.Kind = data.Kind(r.below(int(data.Date) + 1))
	f.Traits = data.Traits(r.below(2 * int(data.Optional)))
	f.Categories = list(r, 2, r.value)
	f.Missing = list(r, 1, func() string { return string(r.bytes()) })
	f.Cuts = list(r, 1, r.finite)
	r.require(f.Kind == data.Categorical || f.Categories == nil, "a number has categories")
	r.require(f.Kind == data.Numeric || f.Cuts == nil, "a category has cuts")
	if r.err == nil {
		f.Prepare()
	}
	return f
}

func (r *reader) combine(m *Model) {
	m.Forest = r.below(2) == 1
	m.Scale = r.positive()
	m.ClassWeights = list(r, 1, r.positive)
	r.require(m.ClassWeights == nil || len(m.ClassWeights) == len(m.Label.Categories), "its class weights do not match its classes")
}

func (r *reader) tree(m *Model) Tree {
	t := make(Tree, r.length(4))
	r.require(len(t) > 0, "a tree is empty")
	var path []int32 // from the root to the last node read
	for i := 0; i < len(t) && r.err == nil; i++ {
		n := &t[i]
		if n.Parent = None; i > 0 {
			n.Parent = int32(i - r.below(i+1))
			for len(path) > 0 && path[len(path)-1] != n.Parent {
				path = path[:len(path)-1]
			}
			if r.require(len(path) > 0 && !t[n.Parent].IsLeaf(), "a node is out of place"); r.err != nil {
				break
			}
			n.When = r.condition(&m.Features[t[n.Parent].Feature])
		}
		path = append(path, int32(i))
		r.node(n, m)
	}
	if r.err == nil {
		t.Link()
		r.checkBranches(t)
	}
	return t
}

func (r *reader) node(n *Node, m *Model) {
	if n.Feature = int32(r.below(len(m.Features)+1)) - 1; !n.IsLeaf() {
		n.Gain = r.notNegative()
	}
	n.Impurity, n.Support = r.notNegative(), r.positive()
	if m.IsRegression() {
		n.Mean = r.finite()
		return
	}
	n.Class = int32(r.below(len(m.Label.Categories)))
	last := int32(None)
	n.Counts = list(r, 2, func() Count {
		count := Count{int32(r.below(len(m.Label.Categories))), r.positive()}
		r.require(count.Class > last && count.Support <= n.Support, "a node's counts are impossible")
		last = count.Class
		return count
	})
}

func (r *reader) condition(f *data.Feature) Condition {
	var c Condition
	flags := r.below(2 * hasCodes)
	if flags&hasNumbers != 0 {
		c = Between(math.Inf(-1), math.Inf(1))
		if flags&hasLow != 0 {
			c.Low = r.finite()
		}
		if flags&hasHigh != 0 {
			c.High = r.finite()
		}
		c.Digits = uint8(r.below(18))
		r.require(f.Kind != data.Categorical && c.HasNumbers(), "an interval is impossible")
	}
	if flags&hasCodes != 0 {
		last := int32(None)
		c.Codes = list(r, 1, func() int32 {
			code := int32(r.below(len(f.Categories)))
			r.require(code > last, "categories are out of order")
			last = code
			return code
		})
	}
	c.Null = flags&hasNull != 0
	r.require(!c.IsEmpty(), "a branch is empty")
	return c
}

// checkBranches makes sure that every test has branches, and that no value has two.
func (r *reader) checkBranches(t Tree) {
	takenAt := map[int32]int{} // code → one more than the last node with a branch for it
	for i := range t {
		branches, nulls, high := 0, 0, math.Inf(-1)
		for child := range t.Children(i) {
			when := &t[child].When
			if branches++; when.Null {
				nulls++
			}
			if when.HasNumbers() {
				r.require(when.Low >= high, "intervals overlap")
				high = when.High
			}
			for _, code := range when.Codes {
				r.require(takenAt[code] != i+1, "a category has two branches")
				takenAt[code] = i + 1
			}
		}
		r.require(t[i].IsLeaf() || branches >= 2 && nulls <= 1, "a test has the wrong branches")
	}
}
