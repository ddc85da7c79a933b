package options

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/survey"
)

// ErrRelatedNeedsTables is for rows that come without their database.
var ErrRelatedNeedsTables = errors.New(`option "related" follows the keys of a table or a query in SQLite; use tree_train`)

// RelatedTables reads the option "related". The map is nil for all tables.
func (o *Options) RelatedTables() (tables map[string]survey.Override, err error) {
	var names []string
	var objects map[string]json.RawMessage
	if isTrue, _ := readBool(o.Related); isTrue {
		return nil, nil
	} else if json.Unmarshal(o.Related, &names) != nil && json.Unmarshal(o.Related, &objects) != nil || len(names)+len(objects) == 0 {
		return nil, errors.New(`option "related" must be true, a list of tables, or an object such as {"orders": {"key": "customer", "time": "shipped"}}`)
	}
	tables = map[string]survey.Override{}
	for _, name := range names {
		tables[name] = survey.Override{}
	}
	for name, object := range objects {
		if tables[name], err = readOverride(object); err != nil {
			return nil, fmt.Errorf(`option "related", for %s: %w`, suggest.Quote(name), err)
		}
	}
	return tables, nil
}

func readOverride(object json.RawMessage) (o survey.Override, err error) {
	var key, time json.RawMessage
	if isTrue, _ := readBool(object); isTrue {
		return o, nil
	} else if err := option.Parse(object, option.Fields{"key": &key, "time": &time, "exclude": &o.Exclude}); err != nil {
		return o, err
	}
	if bytes.HasPrefix(key, []byte(`"`)) {
		key = []byte("[" + string(key) + "]")
	}
	if key != nil && json.Unmarshal(key, &o.Key) != nil {
		return o, errors.New(`"key" must be a column's name, or a list of them`)
	}
	if isTrue, isBool := readBool(time); isBool && !isTrue {
		o.NoTime = true
	} else if time != nil && json.Unmarshal(time, &o.Time) != nil {
		return o, errors.New(`"time" must be a column's name, or false`)
	}
	return o, nil
}
