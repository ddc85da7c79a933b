package store

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Save stores a model under a name, and returns its version and whether that is
// new. The source, which only describes it, may be NULL.
func Save(conn host.Conn, name value.Value, stored []byte, s model.Summary, source value.Value) (version int64, isChanged bool, err error) {
	table, err := Init(conn)
	if err != nil {
		return 0, false, err
	}
	before, err := host.Query(conn, "SELECT version FROM main."+table+" WHERE name = ?", name)
	if err != nil {
		return 0, false, cannotStore(conn, err)
	}
	defer conn.SetLastInsertRowID(conn.LastInsertRowID())
	rows, err := host.Query(conn, `INSERT INTO main.`+table+`
		(name, task, algorithm, source, label_column, training_rows, training_score, leaves, model) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (name) DO UPDATE SET
			version = version + (model IS NOT excluded.model),
			trained_at = CASE WHEN model IS excluded.model THEN trained_at ELSE excluded.trained_at END,
			source = CASE WHEN model IS excluded.model THEN coalesce(excluded.source, source) ELSE excluded.source END,
			task = excluded.task, algorithm = excluded.algorithm, label_column = excluded.label_column,
			training_rows = excluded.training_rows, training_score = excluded.training_score,
			leaves = excluded.leaves, model = excluded.model
		RETURNING version`,
		name, value.Text(s.Task), value.Text(s.Algorithm), source, value.Text(s.Label),
		value.Int(s.Rows), s.TrainingScore, value.Int(int64(s.Leaves)), value.Blob(stored))
	if err != nil {
		return 0, false, cannotStore(conn, err)
	} else if len(rows) == 0 {
		return 0, false, fmt.Errorf("a trigger on %s kept the model from being stored", table)
	}
	version = rows[0][0].Int()
	return version, len(before) == 0 || before[0][0].Int() != version, nil
}

// CheckWritable gives, before any training, the errors that Save is sure to give.
func CheckWritable(conn host.Conn) error {
	if conn.IsReadOnly() || pragma(conn, "query_only") == "1" {
		return cannotStore(conn, &host.Error{Code: host.CodeReadOnly, Message: "the database is readonly"})
	}
	_, _, err := pendingMigrations(conn)
	return err
}

// pragma is a setting of the main database, or "" if it cannot be read.
func pragma(conn host.Conn, name string) string {
	if rows, _ := host.Query(conn, "PRAGMA main."+name); len(rows) == 1 {
		return rows[0][0].String()
	}
	return ""
}

func cannotStore(conn host.Conn, err error) error {
	advice := ""
	switch code := host.CodeOf(err); {
	case code == host.CodeBusy && pragma(conn, "journal_mode") == "wal":
		// A transaction that has read cannot wait to write, so no timeout would help.
		advice = "; another connection wrote meanwhile, so train after BEGIN IMMEDIATE"
	case code == host.CodeBusy:
		advice = "; another connection is using the database, so close its open queries, set a busy timeout, or train after BEGIN IMMEDIATE"
	case code == host.CodeReadOnly:
		advice = "; open the database for writing, or use tree_fit, which stores nothing"
	case code == host.CodeFull:
		advice = "; free some space or raise max_page_count"
	}
	return fmt.Errorf("cannot store the model: %w%s", err, advice)
}
