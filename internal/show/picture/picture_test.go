package picture

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/text"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// awkward maps texts to how a picture must show them.
var awkward = map[string]string{
	"<b>&amp;": "<b>&amp;", `"]; x -> y`: `"]; x -> y`, `\N\l\`: `\N\l\`, "a\nb\x1b[2J\x00": `a\nb\x1b[2J\x00`,
	"\xff\u202e": `\xff\u202e`, "]]>--": "]]>--", "及格不及格": "及格不及格",
}

// randomModel has features and classes with those names, and about that many nodes.
func randomModel(random *rand.Rand, names []string, nodes int) *model.Model {
	var values []value.Value
	for _, name := range names {
		values = append(values, value.Text(name))
	}
	m := &model.Model{Header: &model.Header{Scale: 1, Label: schema.Feature{Name: names[0], Kind: schema.Categorical, Categories: values}}}
	m.Kind = model.OneTree{}
	for _, name := range names {
		m.Features = append(m.Features, schema.Feature{Name: name, Kind: schema.Categorical, Categories: values})
	}
	var t model.Tree
	var add func(parent, code, nodes int)
	add = func(parent, code, nodes int) {
		i, class := len(t), int32(random.IntN(len(names)))
		t = append(t, model.Node{Parent: int32(parent), Feature: model.None, Class: class, Support: float64(nodes + 1),
			Counts: []model.Count{{Class: class, Support: float64(nodes + 1)}}, When: model.Condition{Codes: []int32{int32(code)}, Null: code == 0}})
		if branches := 2 + random.IntN(len(names)-1); nodes > 1 {
			t[i].Feature = int32(random.IntN(len(names)))
			for code := range branches {
				add(i, code, random.IntN(2*nodes/branches+1))
			}
		}
	}
	add(model.None, 0, nodes)
	t.Link()
	m.Trees = []model.Tree{t}
	return m
}

// texts checks that an SVG is well formed, and lists what its text elements say.
func texts(t *testing.T, svg string) (said []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return said
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "text" {
			said = append(said, "")
			err = decoder.DecodeElement(&said[len(said)-1], &start)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAwkwardTextStaysText(t *testing.T) {
	for typed, want := range awkward {
		m := randomModel(rand.New(rand.NewPCG(0, 0)), []string{typed, "other"}, 6)
		regions, err := Regions(m, typed, "other", nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, svg := range []string{SVG(show.Whole(m)), regions} {
			if said := texts(t, svg); !slices.Contains(said, want) {
				t.Errorf("%q is not shown as %q, in %q", typed, want, said)
			}
		}
		drawn := text.Tree(show.Whole(m))
		if lines := strings.Split(drawn, "\n"); len(lines) != len(m.Trees[0]) || strings.ContainsFunc(strings.Join(lines, ""), sqltext.IsControl) {
			t.Errorf("%q breaks the text:\n%s", typed, drawn)
		}
		t.Run("graphviz", func(t *testing.T) {
			said := texts(t, testenv.Run(t, DOT(show.Whole(m)), testenv.Tool(t, "dot"), "-Tsvg"))
			if !slices.ContainsFunc(said, func(s string) bool { return strings.TrimSpace(s) == want }) {
				t.Errorf("%q is not shown as %q, in %q", typed, want, said)
			}
		})
	}
}

func TestNothingOverlaps(t *testing.T) {
	names := []string{"a", "a much longer name than the rest of them", "及格不及格", "Wm", "x"}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		boxes := newDiagram(show.Whole(randomModel(random, names, 1+random.IntN(200)))).boxes
		width, height := layOut(boxes)
		for i, a := range boxes {
			half := max(a.width, a.labelWidth) / 2
			if a.x-half < -1e-6 || a.x+half > width+1e-6 || a.y+a.height > height+1e-6 {
				t.Fatalf("seed %d: box %d is outside the picture", seed, i)
			}
			for _, b := range boxes[:i] {
				apartSideways := math.Abs(a.x-b.x) >= half+max(b.width, b.labelWidth)/2
				if apartUpright := a.y-a.labelHeight()-7 >= b.y+b.height || b.y-b.labelHeight()-7 >= a.y+a.height; !apartSideways && !apartUpright {
					t.Fatalf("seed %d: %+v overlaps %+v", seed, a.place, b.place)
				}
			}
		}
	}
}

func TestChineseIsAFullEmWide(t *testing.T) {
	if got := ems("考试成绩"); got < 4 || got > 4.2 {
		t.Errorf("four characters are %v ems", got)
	}
}

func TestAHugeTreeIsFolded(t *testing.T) {
	testenv.Full(t)
	var names []string
	for i := range 600 {
		names = append(names, fmt.Sprint("v", i))
	}
	m := randomModel(rand.New(rand.NewPCG(1, 0)), names, 100_000)
	leaves := m.Trees[0].Leaves()
	if boxes := len(newDiagram(show.Whole(m)).boxes); leaves < 100_000 || boxes > 100 {
		t.Errorf("%d leaves make %d boxes", leaves, boxes)
	}
	if said := strings.Join(texts(t, SVG(show.Whole(m))), "\n"); !strings.Contains(said, "more branches") || !strings.Contains(said, "leaves folded") {
		t.Errorf("the picture does not say what is left out:\n%s", said)
	}
}
