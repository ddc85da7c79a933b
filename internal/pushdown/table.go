// Package pushdown is the Counter whose rows stay in PostgreSQL or Spark.
//
// survey.go learns what is in each column, from aggregates alone. The engine then
// sees the table as bins. For each level of the tree, route.go spells the splits so
// far as SQL, and counter.go asks for the histograms with one GROUP BY.
package pushdown

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Table is rows that stay with their engine. It implements grow.Rows.
type Table struct {
	*data.Table
	Bins    []binned.Bins
	Summary data.WeightSummary
	// MayFetch lets the rows of small nodes come here, as bins.
	MayFetch bool

	source *remote.Source
	// relation has the columns y, w if there are weights, and b0, b1, … for the features.
	relation string
	isPart   bool // of the rows that were surveyed
}

// An Uncountable is why an engine cannot count a table, whose rows could still be read.
type Uncountable string

func (u Uncountable) Error() string { return string(u) }

var errDrift = errors.New("the source changed while it was being counted; train on a table that stands still, or on one version of it, and on a query without random() or a LIMIT that lacks ORDER BY")

// Open surveys a source, and has its features cut into at most that many bins.
func Open(ctx context.Context, source *remote.Source, choices data.Choices, bins int) (*Table, error) {
	s, err := newSurvey(source, choices, bins)
	if err != nil {
		return nil, err
	}
	work.Phase(ctx, "surveying the columns")
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	t := &Table{source: source}
	binnings, err := s.typeColumns(t)
	if err != nil {
		return nil, err
	}
	if t.relation, err = source.Bin(ctx, s.where(), s.rows, binnings); err != nil {
		return nil, err
	}
	t.Summary = s.weights
	return t, t.weighClasses(ctx)
}

func (t *Table) weighClasses(ctx context.Context) error {
	if t.Classes == nil {
		return nil
	}
	t.Summary.Support = make([]float64, len(t.Label.Categories))
	rows := 0
	err := t.source.Query(ctx, "SELECT y, count(*), "+t.sum("1")+" FROM "+t.relation+" AS r GROUP BY y", func(row []data.Value) error {
		if int(row[0].Int()) >= len(t.Summary.Support) {
			return errDrift
		}
		t.Summary.Support[row[0].Int()], rows = row[2].Float(), rows+int(row[1].Int())
		return nil
	})
	if err == nil && (rows != t.Len() || slices.Contains(t.Summary.Support, 0)) {
		return errDrift
	}
	return err
}

// sum is the aggregate of x times each row's weight.
func (t *Table) sum(x string) string {
	switch {
	case t.Weights != nil:
		return "sum(w * " + x + ")"
	case x == "1":
		return "count(*)"
	}
	return "sum(" + x + ")"
}

// withDeviation adds the column d to a routed relation: the scaled label, less its node's origin.
func (t *Table) withDeviation(relation string, scale float64, origins []float64) string {
	return fmt.Sprintf("(SELECT *, y / %s - %s AS d FROM %s AS r)", t.source.Double(scale), t.source.Doubles(origins, "node"), relation)
}

// tally shows each the key and the aggregates of every group.
func (t *Table) tally(ctx context.Context, relation string, keys, aggregates []string, each func(key int, sums []data.Value) error) error {
	var named []string
	for i, aggregate := range aggregates {
		named = append(named, fmt.Sprintf("%s AS a%d", aggregate, i))
	}
	return t.source.Query(ctx, "SELECT * FROM "+t.source.Tally(relation, keys, strings.Join(named, ", "))+" AS r", func(row []data.Value) error {
		return each(int(row[0].Int()), row[1:])
	})
}

// Splitter implements grow.Rows.
func (t *Table) Splitter(settings *grow.Settings) grow.Splitter {
	// Each call of Count is a scan of the table, so it takes as many nodes as it can.
	room := binned.RoomIn(settings.Limits.Memory)
	room.Counted = room.Kept
	c := &counter{Table: t, settings: settings, worker: partition.NewWorker(t.Table), paths: map[*grow.Open]*path{}, room: room}
	splitter := binned.NewLabelSplitter(c, t.Table, t.Bins, settings, room)
	if !t.MayFetch {
		return splitter
	}
	return struct {
		grow.Splitter
		grow.Fetcher
	}{splitter, c}
}
