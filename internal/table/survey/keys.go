package survey

import (
	"slices"
	"strings"

	"github.com/jinzhu/inflection"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A target is the unique columns of a parent.
type target struct {
	table *table
	key   []string
}

func (t target) is(other target) bool {
	return t.table == other.table && slices.Equal(t.key, other.key)
}

type foreignKey struct {
	columns []string
	target
}

// foreignKeys returns those that a table declares, or else guesses.
func (s *survey) foreignKeys(t *table) []foreignKey {
	if t.areKeysKnown {
		return t.keys
	}
	t.areKeysKnown = true
	rows := s.query(`SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(%s) ORDER BY id DESC, seq`, sqltext.String(t.name))
	for t.declaresKeys = rows != nil; len(rows) > 0; {
		var from, to []string
		id, parent := rows[0][0].Int(), s.find(rows[0][1].String())
		for ; len(rows) > 0 && rows[0][0].Int() == id; rows = rows[1:] {
			if from = append(from, rows[0][2].String()); !value.IsNull(rows[0][3]) {
				to = append(to, rows[0][3].String())
			}
		}
		if parent == nil {
			continue
		} else if to == nil {
			to = parent.primary
		}
		if to = parent.spelled(to); len(to) == len(from) {
			t.keys = append(t.keys, foreignKey{t.spelled(from), target{parent, to}})
		}
	}
	for i := 0; !t.declaresKeys && i < len(t.columns.All()); i++ {
		t.keys = append(t.keys, s.guess(t, t.columns.All()[i])...)
	}
	return t.keys
}

var bareID = pattern.Lazy(`(?i)^(_?id|rowid|index|key|unnamed: 0|column1)$`)

// guess returns the keys that a column's name suggests, and that its values bear out.
func (s *survey) guess(t *table, column string) (keys []foreignKey) {
	words := " " + private.Words(column)
	for _, parent := range s.tables {
		noun := private.Words(parent.name)
		var to []string
		for _, noun := range []string{" " + noun, " " + inflection.Singular(noun)} {
			if strings.HasSuffix(words, noun+" id") || words == noun+"id" || words == noun {
				to = parent.spelled([]string{"id"})
			}
		}
		if parent.has(column) && !bareID().MatchString(column) && (to == nil || ingest.IsNamedAsKey(column)) && !s.holdsEvents(parent, column) {
			to = parent.spelled([]string{column})
		}
		if parent != t && to != nil && s.isUnique(parent, to[0]) && s.isFoundIn(t, column, parent, to[0]) {
			keys = append(keys, foreignKey{[]string{column}, target{parent, to}})
		}
	}
	return keys
}

// holdsEvents reports whether a table that shares a key's name tells what happened to its owners, as cancellations do. Even
// if none has two rows, it is a child: that a row is there at all is only known from its date on.
func (s *survey) holdsEvents(t *table, column string) bool {
	owner, _, _ := strings.Cut(private.Words(column), " ")
	return ingest.IsNamedAsKey(column) && !strings.Contains(private.Words(t.name), strings.TrimSuffix(owner, "y")) && slices.ContainsFunc(s.times(t), func(c *timeColumn) bool {
		name := private.Words(c.Name)
		return isNearlyAll(c.filled) && !birthName().MatchString(name) && !movingName().MatchString(name)
	})
}

// link says how the key of a table is compared with some columns of another.
func (s *survey) link(t *table, key []string, other *table, from []string) related.Link {
	l := related.Link{Table: t.name, Key: key, From: from}
	own, theirs := s.values(t, key[0]), s.values(other, from[0])
	hasNumbers := [2]bool{slices.ContainsFunc(own, value.IsNumber), slices.ContainsFunc(theirs, value.IsNumber)}
	switch {
	case len(key) > 1 || own == nil || theirs == nil:
	case hasNumbers[0] != hasNumbers[1]:
		l.Match = related.AsMixed
	case hasNumbers[0]:
		l.Match = related.AsNumbers
	case s.query("SELECT 1 FROM (SELECT %s AS k FROM %s LIMIT 100) WHERE k = upper(k) AND k = lower(k) AND upper(k) <> lower(k) COLLATE BINARY", sqltext.Quoted(key[0]), t.from) != nil:
		l.Match = related.InAnyCase
	}
	return l
}

func literal(v value.Value) string {
	if v.Type() == value.TextType {
		return sqltext.Spliced(v.String(), "char")
	}
	return v.String()
}

// isUnique reads the whole column only if its sample has no value twice. Fractions are no keys.
func (s *survey) isUnique(t *table, column string) bool {
	if slices.Equal(t.primary, []string{column}) {
		return true
	} else if isUnique, isKnown := t.isUniqueByKey[column]; isKnown {
		return isUnique
	}
	var distinct value.Dictionary
	values := s.values(t, column)
	for _, v := range values {
		if _, isWhole := value.Whole(v); isWhole || !value.IsNumber(v) {
			distinct.Code(v)
		}
	}
	isUnique := len(values) > 0 && distinct.Len() == len(values) &&
		s.query("SELECT 1 FROM %s WHERE %[2]s <> '' GROUP BY %[2]s HAVING count(*) > 1 LIMIT 1", t.from, sqltext.Quoted(column)) == nil
	if t.isUniqueByKey == nil {
		t.isUniqueByKey = map[string]bool{}
	}
	t.isUniqueByKey[column] = isUnique
	return isUnique
}

// isFoundIn reports whether half of a sample of one column's values are in another. Files are often cut, so that many keys lead nowhere.
func (s *survey) isFoundIn(t *table, column string, other *table, key string) bool {
	const tried = 100
	values, listed := s.values(t, column), []string{}
	for i := 0; i < len(values); i += 1 + len(values)/tried {
		spellings := literal(values[i])
		if number, isNumber := value.AsNumber(values[i]); isNumber { // which a column without a type may hold either way
			spellings += ", " + number.String() + ", " + sqltext.String(number.String())
		}
		listed = append(listed, spellings)
	}
	listed = slices.Compact(slices.Sorted(slices.Values(listed)))
	half := (len(listed) + 1) / 2
	return half > 0 && len(s.query("SELECT DISTINCT %s FROM %s WHERE %[1]s IN (%[3]s) LIMIT %[4]d", sqltext.Quoted(key), other.from, strings.Join(listed, ", "), half)) == half
}

// A sourceKey is some of the source's columns, and the unique columns that they lead to.
type sourceKey struct {
	columns    []string
	parents    []target
	own        *table // the parent whose rows the source's are, if any
	isExcluded bool
}

// sourceKeys finds the keys that lead from the source, those that lead to its own rows, and those that the user has named.
func (s *survey) sourceKeys() (keys []*sourceKey) {
	keyOf := func(columns []string) *sourceKey {
		at := slices.IndexFunc(keys, func(k *sourceKey) bool { return slices.Equal(k.columns, columns) })
		if at < 0 {
			at, keys = len(keys), append(keys, &sourceKey{columns: columns})
		}
		return keys[at]
	}
	lead := func(columns []string, to target) {
		if columns != nil && !slices.ContainsFunc(keyOf(columns).parents, to.is) {
			keyOf(columns).parents = append(keyOf(columns).parents, to)
		}
	}
	for i, column := range s.Columns {
		origin := s.find(s.Origins[i].Table)
		if origin != nil {
			for _, key := range s.foreignKeys(origin) {
				lead(s.showing(origin, key.columns), key.target)
			}
		}
		if origin == nil || !origin.declaresKeys {
			for _, key := range s.guess(s.source, column) {
				if key.table != origin {
					lead(key.columns, key.target)
				}
			}
			if ingest.IsNamedAsKey(column) && !bareID().MatchString(column) { // which children may share, though no table lists it
				keyOf([]string{column})
			}
		}
	}
	for _, t := range s.tables {
		for _, key := range s.keysToSource(t) {
			if columns := s.showing(key.table, key.key); columns != nil {
				lead(columns, key.target)
				keyOf(columns).own = key.table
			}
		}
	}
	for _, t := range s.tables {
		columns, named := s.overriddenKey(t, keys), t.spelled(t.override.Key)
		if len(columns) == 1 && s.isUnique(t, named[0]) && !s.holdsEvents(t, named[0]) {
			lead(columns, target{t, named})
		} else if columns != nil {
			t.overridden = columns
			keyOf(columns)
		}
	}
	return s.allowed(keys)
}

// allowed drops the label, the weight and the time. An excluded key is not followed, unless all are.
func (s *survey) allowed(keys []*sourceKey) []*sourceKey {
	keys = slices.DeleteFunc(keys, func(k *sourceKey) bool {
		return hasName(k.columns, s.Label) || s.Weight != "" && hasName(k.columns, s.Weight) || s.Time != "" && len(k.columns) == 1 && hasName(k.columns, s.Time)
	})
	isExcluded := func(k *sourceKey) bool {
		return k.own == nil && slices.ContainsFunc(k.columns, func(name string) bool { return hasName(s.Exclude, name) })
	}
	hasOthers := slices.ContainsFunc(keys, func(k *sourceKey) bool { return !isExcluded(k) && k.parents != nil })
	for _, k := range keys {
		k.isExcluded = hasOthers && isExcluded(k)
	}
	return keys
}

// keysToSource lists a table's foreign keys, if it may have one that leads to the source's own rows.
func (s *survey) keysToSource(t *table) []foreignKey {
	if !t.isWanted || !slices.ContainsFunc(s.Origins, func(o Origin) bool { return o.Table != "" && !t.is(o.Table) }) {
		return nil
	}
	return s.foreignKeys(t)
}

// showing returns the source's names for some columns of a table, or nil if it lacks one.
func (s *survey) showing(t *table, columns []string) (names []string) {
	for _, column := range columns {
		at := slices.IndexFunc(s.Origins, func(o Origin) bool { return t.is(o.Table) && stream.Fold(o.Column) == stream.Fold(column) })
		if at < 0 {
			return nil
		}
		names = append(names, s.Columns[at])
	}
	return names
}

// overriddenKey returns the source's columns that the key which the user named for a table equals, or nil.
func (s *survey) overriddenKey(t *table, keys []*sourceKey) []string {
	named := t.spelled(t.override.Key)
	if named == nil {
		return nil
	}
	for _, own := range s.foreignKeys(t) {
		if slices.Equal(own.columns, named) {
			return nil // as it is followed anyway, or leads elsewhere
		}
	}
	if same := s.source.spelled(named); same != nil || len(named) > 1 {
		return same
	}
	var candidates []string
	for _, key := range keys {
		if len(key.columns) == 1 {
			candidates = append(candidates, key.columns[0])
		}
	}
	for _, column := range s.Columns {
		if ingest.IsNamedAsKey(column) || strings.Contains(private.Words(column), private.Words(named[0])) {
			candidates = append(candidates, column)
		}
	}
	for _, column := range candidates {
		if s.isFoundIn(t, named[0], s.source, column) || s.isFoundIn(s.source, column, t, named[0]) {
			return []string{column}
		}
	}
	return nil
}

// childKeys lists the columns by which a table's rows belong to one of the source's keys.
func (s *survey) childKeys(t *table, key *sourceKey) (found [][]string) {
	if t.overridden != nil {
		if slices.Equal(t.overridden, key.columns) {
			return [][]string{t.spelled(t.override.Key)}
		}
		return nil
	}
	isParent := func(columns []string) bool { return slices.ContainsFunc(key.parents, target{t, columns}.is) }
	for _, own := range s.foreignKeys(t) {
		isNamed := t.override.Key == nil || slices.Equal(own.columns, t.spelled(t.override.Key))
		isListed := slices.ContainsFunc(found, func(other []string) bool { return slices.Equal(other, own.columns) })
		if isNamed && !isListed && !isParent(own.columns) && slices.ContainsFunc(key.parents, own.is) {
			found = append(found, own.columns)
		}
	}
	// Files may share a key that no table lists.
	same := t.spelled(key.columns)
	if found == nil && len(same) == 1 && !t.declaresKeys && t.override.Key == nil && !isParent(same) && ingest.IsNamedAsKey(same[0]) && !bareID().MatchString(same[0]) &&
		(s.isFoundIn(s.source, key.columns[0], t, same[0]) || s.isFoundIn(t, same[0], s.source, key.columns[0])) {
		return [][]string{same}
	}
	return found
}
