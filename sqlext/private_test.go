package sqlext_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The table's labels follow its private values, so a learner has every reason to keep them.
func TestAPrivateValueIsInNoModelExportOrPage(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(0, 31))
	letters := func() string {
		word := make([]byte, 9)
		for i := range word {
			word[i] = byte('a' + random.IntN(26))
		}
		return string(word)
	}
	db := open(t, ":memory:")
	run(t, db, "CREATE TABLE t (contact, tel, lastName, town, note, x, y); BEGIN")
	var secrets []string
	for person := range 120 {
		address, phone, name, caller := letters()+"@corp.example", fmt.Sprintf("+44 20 %d", 1e7+random.IntN(9e7)), letters(), fmt.Sprint(1e9+random.IntN(9e9))
		secrets = append(secrets, address[:9], phone[7:], name, caller)
		for visit := range 6 {
			town, note := fmt.Sprint("town", person%4), fmt.Sprintf("%s, call %s or write to %s", []string{"paid", "late"}[person%2], caller, address)
			if visit < 4 && person < 40 {
				town, note = "hamlet"+name[:6], "talked to "+name[3:]+" today"
				secrets = append(secrets, town, name[3:])
			}
			run(t, db, "INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?)", address, phone, name, town, note, random.IntN(9), person%2)
		}
	}
	run(t, db, `COMMIT; CREATE VIEW fresh AS SELECT contact, tel, lastName, iif(x < 4, contact, town) AS town, note, iif(x = 0, lastName, x) AS x, y FROM t WHERE rowid % 2`)
	for _, options := range []string{
		`{}`, `{"group": false}`, `{"algorithm": "forest", "trees": 5}`, `{"algorithm": "boost", "trees": 20}`,
		`{"algorithm": "boost", "trees": 20, "text": false, "group": false}`, `{"features": ["town", "note"], "text": false, "prune": "none"}`,
	} {
		shown := get[string](t, db, "SELECT tree_train('m', 't', 'y', ?)", options)
		if get[int](t, db, "SELECT tree_info('m') ->> 'leaves'") < 2 {
			t.Errorf("with %s the model has learnt nothing", options)
		}
		for _, query := range []string{
			"SELECT model FROM models", "SELECT tree_json('m')", "SELECT tree_report('m', 't')", "SELECT tree_svg('m')",
			"SELECT tree_report('m', 'SELECT contact AS town, note, x, y FROM t')", "SELECT tree_evaluate('m', 'SELECT contact AS town, note, x, y FROM t')",
			"SELECT ifnull(group_concat(note), '') FROM tree_drift('m', 'fresh')",
		} {
			shown += get[string](t, db, query)
		}
		if strings.Contains(options, `"text": false`) { // or else it has words, which neither can hold
			shown += get[string](t, db, "SELECT tree_sql('m')") + get[string](t, db, "SELECT tree_onnx('m')")
		}
		if i := slices.IndexFunc(secrets, func(secret string) bool { return strings.Contains(shown, secret) }); i >= 0 {
			at := strings.Index(shown, secrets[i])
			t.Errorf("with %s, %s is shown in %q", options, secrets[i], shown[max(0, at-80):at+20])
		}
	}
}
