// Package sqltext spells names and values so that they stay text: in SQLite's
// SQL, and on a screen.
package sqltext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
)

// Keywords are SQLite's, with TRUE and FALSE, in order.
var Keywords = strings.Fields(`ABORT ACTION ADD AFTER ALL ALTER ALWAYS ANALYZE AND AS ASC ATTACH AUTOINCREMENT
	BEFORE BEGIN BETWEEN BY CASCADE CASE CAST CHECK COLLATE COLUMN COMMIT CONFLICT CONSTRAINT CREATE CROSS CURRENT
	CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP DATABASE DEFAULT DEFERRABLE DEFERRED DELETE DESC DETACH DISTINCT DO DROP
	EACH ELSE END ESCAPE EXCEPT EXCLUDE EXCLUSIVE EXISTS EXPLAIN FAIL FALSE FILTER FIRST FOLLOWING FOR FOREIGN FROM FULL
	GENERATED GLOB GROUP GROUPS HAVING IF IGNORE IMMEDIATE IN INDEX INDEXED INITIALLY INNER INSERT INSTEAD INTERSECT INTO
	IS ISNULL JOIN KEY LAST LEFT LIKE LIMIT MATCH MATERIALIZED NATURAL NO NOT NOTHING NOTNULL NULL NULLS OF OFFSET ON OR
	ORDER OTHERS OUTER OVER PARTITION PLAN PRAGMA PRECEDING PRIMARY QUERY RAISE RANGE RECURSIVE REFERENCES REGEXP REINDEX
	RELEASE RENAME REPLACE RESTRICT RETURNING RIGHT ROLLBACK ROW ROWS SAVEPOINT SELECT SET TABLE TEMP TEMPORARY THEN TIES
	TO TRANSACTION TRIGGER TRUE UNBOUNDED UNION UNIQUE UPDATE USING VACUUM VALUES VIEW VIRTUAL WHEN WHERE WINDOW WITH WITHOUT`)

var plainName = pattern.Lazy(`^[\pL_][\pL\pN_]*$`)

// Name quotes a name only if it has to be.
func Name(name string) string {
	if _, isKeyword := slices.BinarySearch(Keywords, strings.ToUpper(name)); !isKeyword && plainName().MatchString(name) {
		return name
	}
	return Quoted(name)
}

// StrictName is Name in backticks. SQLite takes a name in double quotes for a
// string if there is no such column, but makes an error of this.
func StrictName(name string) string {
	if Name(name) == name {
		return name
	}
	return Backticked(name)
}

// Backticked puts a name in backticks.
func Backticked(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Quoted puts a name in double quotes.
func Quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// String puts text in single quotes.
func String(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Spliced is String with each control character made by a call of function.
func Spliced(text, function string) string {
	var parts []string
	for {
		i := strings.IndexFunc(text, IsControl)
		if i < 0 {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if i > 0 {
			parts = append(parts, String(text[:i]))
		}
		parts, text = append(parts, fmt.Sprintf("%s(%d)", function, r)), text[i+size:]
	}
	if text != "" || parts == nil {
		parts = append(parts, String(text))
	}
	return Join(parts, " || ")
}

// Join joins terms with an operator. SQLite refuses an expression 1,000 deep,
// which a plain chain is, so a long one is grouped in parentheses.
func Join(terms []string, operator string) string {
	const widest = 50
	for len(terms) > widest {
		var groups []string
		for group := range slices.Chunk(terms, widest) {
			groups = append(groups, "("+strings.Join(group, operator)+")")
		}
		terms = groups
	}
	return strings.Join(terms, operator)
}

// IsControl reports whether r could move a cursor, reorder a line or break XML.
func IsControl(r rune) bool {
	return unicode.IsControl(r) || r >= 0x2028 && (r <= 0x202e || 0x2066 <= r && r <= 0x2069 || r == 0xfffe || r == 0xffff)
}

// Visible spells control characters and broken bytes as escapes, such as \n.
func Visible(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, IsControl) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if IsControl(r) || r == utf8.RuneError && size == 1 {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
