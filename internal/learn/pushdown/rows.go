// Package pushdown is the Counter whose rows stay in PostgreSQL or Spark.
//
// survey.go learns what is in each column, from aggregates alone. The engine then
// sees the table as bins. For each level of the tree, route.go spells the splits so
// far as SQL, and counter.go asks for the histograms with one GROUP BY.
package pushdown

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// RemoteRows stay with their engine. They implement tree.Rows.
type RemoteRows struct {
	*dataset.Facts
	Skipped  int
	Warnings []string

	source *remote.Source
	bins   []dataset.Bins
	origin float64 // a label near the middle, in a regression
	// relation has the columns y, w if there are weights, and b0, b1, … for the features.
	relation string
	isPart   bool // of the rows that were surveyed
}

// Open surveys a source, and has its features cut into at most that many bins.
func Open(ctx context.Context, source *remote.Source, choices ingest.Choices, bins int, leastRows func(*dataset.Facts) int) (*RemoteRows, error) {
	s, err := newSurvey(source, choices, bins)
	if err != nil {
		return nil, err
	}
	work.Phase(ctx, "surveying the columns")
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	t := &RemoteRows{source: source}
	binnings, err := s.typeColumns(t, leastRows)
	if err != nil {
		return nil, err
	}
	if t.relation, err = source.Bin(ctx, s.where(), s.rows, binnings); err != nil {
		return nil, err
	}
	return t, t.weighClasses(ctx)
}

func (t *RemoteRows) weighClasses(ctx context.Context) error {
	if t.IsRegression() {
		return nil
	}
	t.Support = make([]float64, len(t.Label.Categories))
	rows := 0
	err := t.source.Query(ctx, "SELECT y, count(*), "+t.support()+" FROM "+t.relation+" AS r GROUP BY y", func(row []value.Value) error {
		if int(row[0].Int()) >= len(t.Support) {
			return remote.ErrDrift
		}
		t.Support[row[0].Int()], rows = row[2].Float(), rows+int(row[1].Int())
		return nil
	})
	if err == nil && (rows != t.Len() || slices.Contains(t.Support, 0)) {
		return remote.ErrDrift
	}
	return err
}

// negligible is the size below which a factor counts as 0, beside a scale of 1. PostgreSQL
// raises an error where a product underflows, and three such factors cannot.
const negligible = 1e-100

// scaled is SQL for x / scale, or 0 if that is negligible.
func (t *RemoteRows) scaled(x string, scale float64) string {
	return fmt.Sprintf("CASE WHEN abs(%s) <= %s THEN 0 ELSE %[1]s / %[3]s END", x, t.source.Double(negligible*scale), t.source.Double(scale))
}

// support is the aggregate of the rows' weights.
func (t *RemoteRows) support() string {
	if !t.IsWeighted {
		return "count(*)"
	}
	return "sum(w)"
}

// weighted is the aggregate of x times each row's weight, in units of weightScale.
func (t *RemoteRows) weighted(x string) string {
	if !t.IsWeighted {
		return "sum(" + x + ")"
	}
	return "sum(" + t.scaled("w", t.weightScale()) + " * " + x + ")"
}

// weightScale is a power of two near the mean weight, so dividing by it is exact.
func (t *RemoteRows) weightScale() float64 {
	return math.Ldexp(1, math.Ilogb(t.Total/float64(t.Len())))
}

// withDeviation adds the column d to a routed relation: the scaled label, less its node's origin.
func (t *RemoteRows) withDeviation(relation string, scale float64, origins []float64) string {
	deviation := t.scaled("y", scale) + " - " + t.source.Doubles(origins, "node")
	return fmt.Sprintf("(SELECT *, %s AS d FROM (SELECT *, %s AS deviation FROM %s AS r) AS r)", t.scaled("deviation", 1), deviation, relation)
}

// tally shows each the key and the aggregates of every group.
func (t *RemoteRows) tally(ctx context.Context, relation string, keys, aggregates []string, each func(key int, sums []value.Value) error) error {
	var named []string
	for i, aggregate := range aggregates {
		named = append(named, fmt.Sprintf("%s AS a%d", aggregate, i))
	}
	return t.source.Query(ctx, "SELECT * FROM "+t.source.Tally(relation, keys, strings.Join(named, ", "))+" AS r", func(row []value.Value) error {
		return each(int(row[0].Int()), row[1:])
	})
}

// Splitter implements grow.Rows.
func (t *RemoteRows) Splitter(_ context.Context, settings *grow.Settings) (grow.Splitter, error) {
	// Each call of Count is a scan of the table, so it takes as many nodes as it can.
	room := binned.RoomIn(settings.Space.Memory)
	room.Counted = room.Kept
	c := &counter{RemoteRows: t, settings: settings, worker: partition.NewWorker(t.Schema), paths: map[*grow.Open]*path{}, room: room}
	return binned.NewLabelSplitter(c, binned.Labels{Schema: t.Schema, Bins: t.bins, Rows: t.Rows, IsRemote: true}, settings, room)
}

func (t *RemoteRows) Len() int     { return t.Rows }
func (t *RemoteRows) IsSlow() bool { return true }

// columns names those of the relation.
func (t *RemoteRows) columns() []string {
	columns := []string{"y"}
	if t.IsWeighted {
		columns = append(columns, "w")
	}
	for feature := range t.bins {
		columns = append(columns, fmt.Sprint("b", feature))
	}
	return columns
}
