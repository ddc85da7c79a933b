package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// Decode reads and checks a stored model. It keeps none of the bytes.
func Decode(stored []byte) (*Model, error) {
	h, trees, err := DecodeWith(stored, func(_ *Header, _ bool, nodes int) Builder[Tree] { return &fullTree{make(Tree, 0, nodes)} })
	if err != nil {
		return nil, err
	}
	return &Model{h, trees}, nil
}

// DecodeWith is Decode for any form of tree. It asks for a builder for each.
func DecodeWith[T any](stored []byte, newBuilder func(h *Header, hasValues bool, nodes int) Builder[T]) (h *Header, e Ensemble[T], err error) {
	if err := checkEnvelope(stored); err != nil {
		return nil, e, err
	}
	h = &Header{}
	var boosted Boosted
	r, allNodes := &reader{rest: stored[HeaderSize:]}, 0
	for expected := byte(specSection); len(r.rest) > 0; {
		head := r.take(5)
		if r.err != nil {
			break
		}
		tag, body := head[0], &reader{rest: r.take(int(binary.LittleEndian.Uint32(head[1:])))}
		switch {
		case tag == specSection && tag == expected:
			body.spec(h)
			expected = combineSection
		case tag == readingSection && expected == combineSection && len(h.Features) == len(h.Columns()):
			body.readings(h)
		case tag == withheldSection && expected == combineSection:
			body.withheld(h)
		case tag == derivedSection && expected == combineSection && len(h.Features) == len(h.Columns()):
			body.derivations(h)
		case tag == forecastSection && expected == combineSection && h.Forecast == nil:
			body.forecast(h)
		case tag == relatedSection && expected == combineSection && h.Related == nil:
			h.Related = body.related()
		case tag == boostSection && expected == combineSection && boosted.Start == nil:
			boosted = body.boost(h)
		case tag == smoothSection && expected == combineSection && h.Smooth == 0:
			h.Smooth = body.positive()
		case tag == combineSection && tag == expected:
			e.Kind = body.combination(h, boosted)
			expected = treeSection
		case tag == treeSection && tag == expected:
			nodes := body.length(4)
			allNodes += nodes
			if h.Smooth > 0 && allNodes > MostShares/len(h.Label.Categories) {
				return nil, e, damaged("it is too large to be smoothed")
			}
			e.Trees = append(e.Trees, readTree(body, h, e.Kind, nodes, newBuilder(h, e.Kind.HasValues(h), nodes)))
		case tag == compactSection && expected == treeSection && boosted.Start != nil && e.Trees == nil:
			e.Trees = readCompactTrees(body, h, func(nodes int) Builder[T] { return newBuilder(h, true, nodes) })
		case (tag == profileSection || tag == exactProfileSection) && expected == treeSection:
			h.Profile = body.profile(h)
			h.Profile.IsExact = tag == exactProfileSection
		case tag == cardSection && expected == treeSection:
			body.require(len(boosted.Start) == 1 && boosted.Link != Softmax && h.Forecast == nil, "it cannot be a scorecard")
			e.Kind = Scorecard{boosted}
		case tag == rangesSection && expected == treeSection:
			h.Ranges = body.ranges(h)
		case tag == reportSection:
			body.require(json.Unmarshal(body.take(len(body.rest)), &h.Report) == nil, "its report is not JSON")
		case 'a' <= tag && tag <= 'z':
			continue
		case slices.Contains([]byte{specSection, readingSection, derivedSection, forecastSection, relatedSection, boostSection, smoothSection, combineSection, treeSection, compactSection}, tag):
			return nil, e, damaged("its sections are out of order")
		default:
			return nil, e, newer(fmt.Sprintf("needs section %q", tag))
		}
		body.require(len(body.rest) == 0, "a section is too long")
		if body.err != nil {
			return nil, e, body.err
		}
	}
	r.require(0 <= h.Report.Commonest && h.Report.Commonest < max(1, len(h.Label.Categories)), "its commonest class is none")
	r.require(len(e.Trees) == 1 || !e.IsSingle() && len(e.Trees) > 1, "it has the wrong number of trees")
	r.require(len(e.Trees)%max(1, len(boosted.Start)) == 0, "its last round lacks trees")
	return h, e, r.err
}

// IsStored reports whether bytes start as a model does.
func IsStored(stored []byte) bool { return bytes.HasPrefix(stored, []byte(magic)) }

// checkEnvelope checks the magic, the version and the digest.
func checkEnvelope(stored []byte) error {
	if !IsStored(stored) {
		return errors.New("this BLOB is not a model; pass a model's name as TEXT, the column models.model, or a result of tree_fit")
	}
	if len(stored) < HeaderSize || len(stored) > MaxSize {
		return damaged("its size is impossible")
	}
	if version := binary.LittleEndian.Uint16(stored[len(magic):]); version > formatVersion {
		return newer(fmt.Sprintf("has format version %d", version))
	} else if version == 0 {
		return damaged("its format version is 0")
	}
	if digest := sha256.Sum256(stored[HeaderSize:]); !bytes.HasSuffix(stored[:HeaderSize], digest[:]) {
		return damaged("its checksum does not match")
	}
	return nil
}

func newer(what string) error {
	return fmt.Errorf("the model %s, which only a newer release can read; upgrade sqlite-dtree", what)
}

func (r *reader) spec(h *Header) {
	h.Label = r.feature()
	classes := len(h.Label.Categories)
	r.require(h.Label.Kind == schema.Numeric || 0 < classes && classes <= schema.MaxClasses, "its label is impossible")
	h.Features = list(r, 6, r.feature)
	r.require(!h.Label.Traits.Has(schema.HasOther), "its label has a class for all others")
	r.require(len(h.Features) <= schema.MaxFeatures, "it has too many features")
	names := map[string]bool{}
	for i := 0; i < len(h.Features) && r.err == nil; i++ {
		name := stream.Fold(h.Features[i].Name)
		r.require(!names[name], "two features have one name")
		names[name] = true
	}
}

func (r *reader) feature() schema.Feature {
	f := schema.Feature{Name: r.text()}
	f.Kind = schema.Kind(r.below(int(schema.Date) + 1))
	f.Traits = schema.Traits(r.below(int(specTraits) + 1))
	f.Categories = list(r, 2, r.value)
	f.Missing = list(r, 1, r.text)
	f.Cuts = list(r, 1, r.finite)
	r.require(f.Kind == schema.Categorical || f.Categories == nil, "a number has categories")
	r.require(!f.Traits.Has(schema.HasOther) || f.Categories != nil, "it lacks the category for all others")
	r.require(f.Kind == schema.Numeric || f.Cuts == nil, "a category has cuts")
	if r.err == nil {
		f.Prepare()
	}
	return f
}

func (r *reader) boost(h *Header) (c Boosted) {
	c.Link = Link(r.below(int(Softmax) + 1))
	c.Start = list(r, 1, r.addend)
	scores, classes := 1, len(h.Label.Categories)
	if c.Link == Softmax {
		scores = classes
	}
	fits := h.IsRegression() == (c.Link <= Log) && (c.Link != Logit || classes == 2)
	r.require(fits && len(c.Start) == scores && scores > 0, "its link does not fit its label")
	return c
}

func (r *reader) combination(h *Header, boosted Boosted) Kind {
	kinds := []Kind{OneTree{}, Forest{}, boosted} // by their codes
	kind := kinds[r.below(len(kinds))]
	r.require((kind.code() == boosted.code()) == (boosted.Start != nil), "it is not clear whether it is boosted")
	r.require(h.Forecast == nil || boosted.Start != nil && boosted.Link == Identity, "its series lack their boosted trees")
	r.require(h.Smooth == 0 || !kind.HasValues(h), "it has no shares to smooth")
	if kind.code() == (OneTree{}).code() {
		r.checkReadable(h)
	}
	h.Scale = r.positive()
	h.ClassWeights = list(r, 1, r.positive)
	r.require(h.ClassWeights == nil || len(h.ClassWeights) == len(h.Label.Categories), "its class weights do not match its classes")
	return kind
}
