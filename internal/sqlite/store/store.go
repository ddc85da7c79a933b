// Package store keeps models in a table of the calling connection's database.
//
// It runs inside a SQL function, so it opens no transaction or savepoint of
// its own: a model is stored by one statement, which is atomic and is part of
// whatever transaction the caller has.
package store

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// findTable is the name of our table in main, or "" if there is none yet.
func findTable(conn host.Conn) (string, error) {
	rows, err := host.Query(conn, `SELECT name FROM main.sqlite_master
		WHERE name IN ('models', 'tree_models') AND type = 'table' AND rootpage > 0 AND instr(sql, 'CONSTRAINT tree_model_name')
		ORDER BY name DESC`)
	if len(rows) == 0 {
		return "", err
	}
	return rows[0][0].String(), nil
}

// Load finds the model of that name. If it is in the cache, only its head is read.
func Load(conn host.Conn, name value.Value, forms Form) (m *Model, err error) {
	stored, err := read(conn, name, func(head []byte, size int) bool {
		m = cache.find(head, size)
		return m != nil && m.has(forms)
	})
	if err != nil || stored == nil {
		return m, err
	}
	return Decode(stored, forms)
}

// Read gives the bytes of the model of that name, unchecked.
func Read(conn host.Conn, name value.Value) ([]byte, error) {
	return read(conn, name, func([]byte, int) bool { return false })
}

// Replaced describes the model that storing under a name would replace, if there is one that can be read.
func Replaced(conn host.Conn, name value.Value) (s model.Summary, found bool) {
	table, _ := findTable(conn) // storing will meet any error again
	if table == "" {
		return s, false
	}
	rows, _ := host.Query(conn, "SELECT model FROM main."+table+" WHERE name = ?", name)
	if len(rows) == 0 {
		return s, false
	}
	s, err := model.Summarise(rows[0][0].Bytes())
	return s, err == nil
}

// read gives a model's bytes, or nil if its head was enough.
func read(conn host.Conn, name value.Value, isEnough func(head []byte, size int) bool) ([]byte, error) {
	table, err := findTable(conn)
	if err != nil {
		return nil, err
	} else if table == "" {
		return nil, fmt.Errorf("no model %s; this database has none yet, so train one with tree_train", value.Describe(name))
	}
	// While this statement is open, every read below sees the same snapshot.
	found, _, err := conn.Prepare("SELECT rowid, typeof(model) = 'blob' FROM main." + table + " WHERE name = ?")
	if err != nil {
		return nil, err
	}
	defer found.Close()
	if err := found.Bind([]value.Value{name}); err != nil {
		return nil, err
	}
	row, err := found.Next()
	if _, failed := err.(*host.Error); failed {
		return nil, err
	} else if err != nil {
		return nil, noSuchModel(conn, table, name)
	} else if row[1].Int() == 0 {
		return nil, fmt.Errorf("the model %s is damaged (it is not a BLOB); restore it from a backup or train it again", value.Describe(name))
	}

	stored, size, err := conn.ReadBlob(table, "model", row[0].Int(), headSize)
	if err != nil || isEnough(stored, size) {
		return nil, err
	}
	if size > len(stored) {
		stored, _, err = conn.ReadBlob(table, "model", row[0].Int(), size)
	}
	return stored, err
}

func noSuchModel(conn host.Conn, table string, name value.Value) error {
	rows, err := host.Query(conn, "SELECT name FROM main."+table+" ORDER BY name LIMIT 10000")
	if err != nil {
		return err
	}
	var names []string
	for _, row := range rows {
		names = append(names, row[0].String())
	}
	return fmt.Errorf("no model %s; %s", value.Describe(name), suggest.Instead(name.String(), "models", names))
}
