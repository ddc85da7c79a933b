package model_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/onnx"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/nodes"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/text"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

var records = [][]string{
	{"size", "kind", "day", "y"},
	{"1", "a", "2024-01-01", "1"}, {"2.5", "b", "2024-01-02", "2"}, {"", "a", "2024-03-01 10:00", "3"},
	{"7", "", "2024-01-01", "1"}, {"7", "c", "", "2"}, {"1", "a", "2024-05-05", "2"},
}

// rawRecords has codes and words that tell the label.
func rawRecords() [][]string {
	raw := [][]string{{"code", "said", "y"}}
	for i := range 300 {
		raw = append(raw, []string{fmt.Sprint("c", i%22), fmt.Sprint("w", i%3, " ", strings.Repeat("!", i%23)), fmt.Sprint(i%2*10 + i%3*7)})
	}
	return raw
}

func storedModels(t testing.TB) (models [][]byte) {
	for _, options := range []id3.Options{
		{Algorithm: "id3", Derive: []string{"dates"}}, {Text: []string{"said"}, MaxDepth: new(2)},
		{Algorithm: "forest", Trees: new(3), MaxDepth: new(2), MaxFeatures: new(2), Text: []string{"said"}},
		{}, {Split: "binary", Missing: []string{"NA"}}, {Task: "regression"}, {Cuts: map[string][]float64{"size": {2, 5}}},
		{Algorithm: "forest", Trees: new(2), BalanceClasses: true},
		{Algorithm: "boost", Trees: new(1), BalanceClasses: true}, {Algorithm: "boost", Trees: new(2), Loss: "poisson"},
	} {
		table := records
		if options.Text != nil {
			table = rawRecords()
		}
		m, err := id3.Train(t.Context(), id3.Records(table), "y", options)
		if err != nil {
			t.Fatal(err)
		}
		stored, err := m.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		models = append(models, stored)
	}
	return models
}

// sealed gives a body a true header, as anyone can.
func sealed(body []byte) []byte {
	digest := sha256.Sum256(body)
	return append(append([]byte("\x89DTREE\x01\x00"), digest[:]...), body...)
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	for _, stored := range storedModels(t) {
		for i := range stored {
			changed := bytes.Clone(stored)
			changed[i] ^= 0x10
			for _, broken := range [][]byte{stored[:i], changed} {
				if _, err := model.Decode(broken); err == nil {
					t.Fatalf("a model broken at byte %d was read", i)
				}
			}
		}
	}
}

func TestUnknownSections(t *testing.T) {
	stored := storedModels(t)[0]
	with := func(section string) []byte { return sealed(append([]byte(section), stored[model.HeaderSize:]...)) }
	m, err := model.Decode(with("z\x02\x00\x00\x00hi"))
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := m.Encode(); !bytes.Equal(again, stored) {
		t.Error("a skippable section changed the model")
	}
	if _, err := model.Decode(with("Z\x02\x00\x00\x00hi")); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("a required section gave %v", err)
	}
}

// These bytes are written from docs/contributing/model-format.md, not by Encode.
func TestTheDocumentedFormat(t *testing.T) {
	section := func(tag, body string) string { return tag + string([]byte{byte(len(body)), 0, 0, 0}) + body }
	m, err := model.Decode(sealed([]byte(
		section("S", "\x01y\x01\x00\x02\x03\x02no\x03\x03yes\x00\x00"+"\x01"+"\x01x\x00\x00\x00\x00\x00") +
			section("C", "\x00\x02\x00") +
			section("T", "\x03"+
				"\x01\x02\x02\x05\x00\x02\x00\x03\x01\x03"+
				"\x01\x0c\x08\x00"+"\x00\x01\x03\x00\x01\x00\x03"+
				"\x02\x0b\x08\x00"+"\x00\x01\x03\x01\x01\x01\x03"))))
	if err != nil {
		t.Fatal(err)
	}
	const want = "y (4 rows; no: 2, yes: 2)\n├─ x ≤ 7 → no (2 rows)\n└─ x > 7 or NULL → yes (2 rows)"
	if got := text.Tree(show.Whole(m)); got != want {
		t.Errorf("got\n%s", got)
	}
}

// These too are written from that page: a split of each kind, with gains of one byte and leaves of two.
func TestTheDocumentedCompactTrees(t *testing.T) {
	section := func(tag, body string) string { return tag + string([]byte{byte(len(body)), 0, 0, 0}) + body }
	m, err := model.Decode(sealed([]byte(
		section("S", "\x01y\x00\x00\x00\x00\x00"+"\x02"+"\x01x\x00\x00\x00\x00\x00"+"\x01c\x01\x00\x03\x03\x01a\x03\x01b\x03\x01c\x00\x00") +
			section("B", "\x00\x01\x01") + section("C", "\x02\x02\x00") +
			section("E", "\x02\x01\x00"+"\x01\x08\x00"+"\x00"+"\x01"+
				"\x01\x03\x40"+"\x00\x03\x40\x10"+"\x02\x00\x05\x40"+"\x00\x02\xc0\x00"+"\x00\x02\x00\x00"))))
	if err != nil {
		t.Fatal(err)
	}
	if root := m.Trees[0][0]; root.Support != 4 || root.Value != 1.5 || root.Gain != 2 {
		t.Errorf("the root is %+v", root)
	}
	vote := predict.Compile(m).NewVote()
	for _, c := range [][3]float64{{7, 0, 4}, {math.NaN(), 1, 4}, {7.5, 0, -2}, {8, 2, -2}, {8, 1, 0}, {8, math.NaN(), 0}} {
		if vote.Predict([]float64{c[0], c[1]}); vote.Encoded() != c[2] {
			t.Errorf("%v gives %v", c, vote.Encoded())
		}
	}
}

func TestCompactTreesLoseNothing(t *testing.T) {
	random, table := rand.New(rand.NewPCG(0, 0)), [][]string{{"x", "few", "many", "w", "y"}}
	for range 600 {
		row := []string{fmt.Sprint(random.NormFloat64()), fmt.Sprint("a", random.IntN(3)), fmt.Sprint("b", random.IntN(90)), fmt.Sprint(random.Float64()), fmt.Sprint(random.IntN(3))}
		row[random.IntN(3)] = ""
		table = append(table, row)
	}
	for _, o := range []options.Options{{}, {LearningRate: new(0.3), MinLeaf: new(1.0)}, {Weight: "w", Loss: options.Absolute}} {
		o.Algorithm, o.Trees, o.Derive = options.Boost, new(20), []string{}
		m, err := learn.Train(t.Context(), id3.Records(table), "y", o)
		if err != nil {
			t.Fatal(err)
		}
		stored, _ := m.Encode()
		read, err := model.Decode(stored)
		if err != nil {
			t.Fatal(err)
		}
		if difference := cmp.Diff(m.Trees, read.Trees); difference != "" {
			t.Error(difference)
		}
		if perLeaf := len(stored) / m.Summary().Leaves; perLeaf > 45 {
			t.Errorf("a leaf takes %d bytes", perLeaf)
		}
	}
}

// FuzzDecode works behind the digest. Whatever is accepted must be safe to use.
func FuzzDecode(f *testing.F) {
	for _, stored := range storedModels(f) {
		f.Add(stored[model.HeaderSize:])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		model.Decode(body)
		m, err := model.Decode(sealed(body))
		if err != nil {
			return
		}
		stored, err := m.Encode()
		if _, again := model.Decode(stored); err != nil || again != nil {
			t.Fatalf("it was read, but cannot be written and read again: %v, %v", err, again)
		}
		compact, err := predict.Decode(stored)
		if err != nil {
			t.Fatal(err)
		}
		vote, row := compact.NewVote(), make([]float64, len(m.Features))
		for _, v := range []value.Value{{}, value.Int(1), value.Text("a"), value.Text("2024-01-02"), value.Float(-1e300)} {
			for i := range row {
				row[i], _ = m.Features[i].Encode(v)
			}
			vote.Predict(row)
			vote.Value()
		}
		if _, err := compact.Answers(t.Context(), 1, 300, func(_ int, into []float64) { copy(into, row) }); err != nil {
			t.Fatal(err)
		}
		onnx.Model(m, "")
		m.Importance()
		view := show.Whole(m)
		text.Tree(view)
		picture.SVG(view)
		picture.DOT(view)
		nodes.JSON(m)
		sqlgen.DNF(m, 0)
		sqlgen.SQL(m, sqlgen.SQLOptions{})
		sqlgen.SQL(m, sqlgen.SQLOptions{Dialect: "spark", From: "t"})
		if names := m.ColumnNames(); len(names) > 1 {
			picture.Regions(m, names[0], names[len(names)-1], nil)
			picture.Regions(m, names[1], names[0], id3.Records(records))
		}
		var public id3.Model
		public.UnmarshalBinary(stored)
		if _, err := public.Steps(t.Context(), id3.Records(records)); err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}
