package report_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/jmoiron/sqlx"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

// A browser shows one report, and fails the test on any console message or request.
type browser struct {
	*testing.T
	ctx context.Context
	db  *sqlx.DB
}

const tables = `
CREATE TABLE t AS WITH RECURSIVE n(i, r) AS (SELECT 1, 48271 UNION ALL SELECT i + 1, r * 48271 % 2147483647 FROM n WHERE i < 400)
SELECT i, CASE r % 13 WHEN 0 THEN NULL WHEN 1 THEN -999 ELSE r % 41 / 4.0 END AS size, nullif('k' || (r % 7), 'k3') AS kind,
    date('2024-01-01', '+' || (r % 59) || ' days') AS day, datetime('2024-01-01', '+' || (r % 997) || ' minutes') AS at,
    iif(r % 41 + 3 * (r % 7) + r % 59 / 2 + r % 997 / 50 + i % 20 > 62, 'yes', 'no') AS y FROM n;`

var check = testenv.Check

// open runs SQL, and shows the report on its model m and its table t.
func open(t *testing.T, sql string, withScripts bool) *browser {
	chromium := testenv.Tool(t, "chromium")
	db, err := sqlext.Open(filepath.Join(t.TempDir(), "t.db"))
	check(t, err)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec(sql)
	check(t, err)
	var page string
	check(t, db.Get(&page, `SELECT tree_report('m', 't')`))
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(path, []byte(page), 0o666))

	var lock sync.Mutex
	var complaints []string
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("lang", "en-US"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != "file://"+path && !strings.HasPrefix(e.Request.URL, "data:") {
				complaints = append(complaints, "a request for "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, e.ExceptionDetails.Text+" "+e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			complaints = append(complaints, "a console message")
		case *log.EventEntryAdded:
			complaints = append(complaints, e.Entry.Text)
		}
	}))
	t.Cleanup(func() {
		cancel()
		lock.Lock()
		defer lock.Unlock()
		if complaints != nil {
			t.Error(complaints)
		}
	})
	_, err = chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !withScripts})
	check(t, err)
	b := &browser{t, ctx, db}
	b.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate("file://"+path))
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check(b.T, chromedp.Do(b.ctx, steps...))
}

func ask[T any](b *browser, expression string) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	check(b.T, err)
	return result
}

func (b *browser) shown(selector string) int {
	return ask[int](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length`, selector))
}

func (b *browser) text(selector string) string {
	return ask[string](b, fmt.Sprintf(`document.querySelector(%q).textContent`, selector))
}

func want[T comparable](b *browser, what string, got, want T) {
	b.Helper()
	if got != want {
		b.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (b *browser) get(sql string, args ...any) (result string) {
	b.Helper()
	check(b.T, b.db.Get(&result, sql, args...))
	return result
}

func TestTheTreeFoldsByClickAndKey(t *testing.T) {
	b := open(t, tables+`SELECT tree_train('m', 't', 'y', '{"algorithm": "cart", "prune": "none"}')`, true)
	b.do(chromedp.Click(chromedp.CSS("#unfold")))
	want(b, "all nodes", fmt.Sprint(b.shown(".tree .line")), b.get("SELECT count(*) FROM tree_nodes('m')"))
	b.do(chromedp.Click(chromedp.CSS("#fold")))
	want(b, "the root and its branches", b.shown(".tree .line"), 3)
	b.do(chromedp.Click(chromedp.CSS("#n1 summary")))
	want(b, "after a click", b.shown(".tree .line"), 5)
	b.do(chromedp.Focus(chromedp.CSS("#n0 summary")), chromedp.KeyEvent(kb.Enter))
	want(b, "after Enter", b.shown(".tree .line"), 1)
	b.do(chromedp.KeyEvent(" "))
	want(b, "after Space", b.shown(".tree .line"), 5)
}

// fill gives each field the row's value, as a user would.
const fill = `(row => {
	for (const field of document.querySelectorAll("#row [data-feature]")) {
		const value = String(row[field.previousElementSibling.textContent.replace(" (UTC)", "")] ?? "");
		field.value = field.options ? [...field.options].find(o => o.text === value)?.value ?? [...field.options].at(-1).value : value;
		field.dispatchEvent(new Event("input", {bubbles: true}));
	}
	const lit = [...document.querySelectorAll(".lit")].filter(e => e.checkVisibility());
	return [answer.dataset.node, answer.value.split(",")[0], lit.at(-1).id, lit.length - 1].join(" ");
})(%s)`

func TestATypedRowGetsTheAnswerOfTreePredict(t *testing.T) {
	testenv.Full(t)
	for _, options := range []string{`"algorithm": "id3"`, `"algorithm": "cart", "prune": "none", "smooth": 5`, `"algorithm": "id3", "cuts": {"size": [2, 4.25, 7]}`} {
		b := open(t, tables+`SELECT tree_train('m', 't', 'y', '{"missing": [-999], "exclude": ["i"], `+options+`}');
			CREATE TABLE probe AS SELECT a.size, iif(a.i % 11, b.kind, 'new') AS kind, iif(a.i % 9, b.day, NULL) AS day, a.at FROM t a JOIN t b ON b.i = a.i + 7 LIMIT 120;`, true)
		var rows []struct{ Row, Expected string }
		check(t, b.db.Select(&rows, `SELECT json_object('size', size, 'kind', kind, 'day', day, 'at', at) AS row, format('%d %s n%d %d', s.node, s.prediction, s.node, depth) AS expected
			FROM tree_score('m', 'probe') s JOIN probe ON probe.rowid = key JOIN tree_nodes('m') n ON n.node = s.node`))
		want(b, "rows", len(rows), 120)
		for _, r := range rows {
			want(b, r.Row, ask[string](b, fmt.Sprintf(fill, r.Row)), r.Expected)
		}
	}
}

func TestTheCardAddsUpAsTreeExplainDoes(t *testing.T) {
	b := open(t, tables+`SELECT tree_train('m', 't', 'y', '{"algorithm": "scorecard", "missing": [-999], "exclude": ["i", "at"]}')`, true)
	var rows []struct{ Row, Prediction, Total, Terms string }
	check(t, b.db.Select(&rows, `SELECT row, e ->> 'prediction' AS prediction, e ->> 'total' AS total, json_array_length(e, '$.lines') AS terms FROM (
		SELECT row, tree_explain('m', row) AS e FROM (SELECT json_object('size', size, 'kind', iif(i % 7, kind, 'new'), 'day', iif(i % 9, day, NULL)) AS row FROM t LIMIT 40))`))
	for _, r := range rows {
		shown := strings.Fields(ask[string](b, fmt.Sprintf(fill, r.Row)))
		want(b, r.Row+" predicts", shown[0], r.Prediction)
		want(b, r.Row+" comes to "+r.Total, strings.HasSuffix(b.text("#why"), "= "+r.Total+" points"), true)
		want(b, r.Row+" lights", fmt.Sprint(b.shown(".lit")), r.Terms)
	}
}

func TestTheFormDerivesAsTreePredictDoes(t *testing.T) {
	b := open(t, tables+`CREATE TABLE u AS SELECT datetime('2023-01-01', '+' || (i * 2711) || ' minutes') AS at, iif(i % 3, 'A Cat ', '黑猫 é ') || substr('😀 and so on', 1, i % 11) || i AS said FROM t;
		DROP TABLE t;
		CREATE TABLE t AS SELECT *, (strftime('%w', at) IN ('0', '3')) + (time(at) > '09') + (said LIKE '%cat%') + (length(said) > 14) + (strftime('%d', at) > '20') AS y FROM u;
		SELECT tree_train('m', 't', 'y', '{"algorithm": "cart", "prune": "none", "derive": true, "text": ["said"], "task": "classification"}')`, true)
	want(b, "parts and words", b.get(`SELECT tree_text('m') LIKE '%weekday(at)%' AND tree_text('m') LIKE '%time(at)%' AND tree_text('m') LIKE '%length(said)%' AND tree_text('m') LIKE '%contains%'`), "1")
	var rows []struct{ Row, Expected string }
	check(t, b.db.Select(&rows, `SELECT json_object('at', at, 'said', said) AS row, format('%d %s n%d %d', s.node, s.prediction, s.node, depth) AS expected
		FROM tree_score('m', 't') s JOIN t ON t.rowid = key JOIN tree_nodes('m') n ON n.node = s.node WHERE key % 4 = 0`))
	want(b, "rows", len(rows), 100)
	for _, r := range rows {
		want(b, r.Row, ask[string](b, fmt.Sprintf(fill, r.Row)), r.Expected)
	}
}

func TestEachShownThresholdGoesTheWayThatThePageSays(t *testing.T) {
	b := open(t, tables+`CREATE TABLE u AS SELECT iif(i % 2, 300 + i / 10.0, sqrt(i)) AS x, i / 7 % 2 AS y FROM t; DROP TABLE t; ALTER TABLE u RENAME TO t;
		SELECT tree_train('m', 't', 'y', '{"algorithm": "cart", "prune": "none"}')`, true)
	shown := ask[[]string](b, `[...document.querySelectorAll(".tree .way")].map(e => e.textContent).filter(way => way.includes("≤"))`)
	want(b, "many thresholds", len(shown) > 50, true)
	for _, way := range shown {
		x := strings.TrimPrefix(way, "x ≤ ")
		node, _, _ := strings.Cut(ask[string](b, fmt.Sprintf(fill, `{"x": "`+x+`"}`)), " ")
		want(b, way+" is a reason", strings.Contains(b.text("#why"), way), true)
		want(b, way+" ends at", node, b.get("SELECT node FROM tree_score('m', ?)", "SELECT '"+x+"' AS x"))
		want(b, way+" has its leaf in view", ask[bool](b, `(() => {
			const leaf = [...document.querySelectorAll(".lit")].at(-1).getBoundingClientRect(), box = outline.getBoundingClientRect();
			return leaf.top >= box.top - 1 && leaf.top < box.bottom;
		})()`), true)
	}
}

// awkward has a deep tree, a timestamp, long lists of long names, and many classes.
const awkward = tables + `CREATE TABLE u AS SELECT at, i AS a_rather_long_name_for_a_number, 'a category with a long name ' || (i % 40) AS kind,
		'one of several classes ' || ((i % 40 > 14) + (i % 2 AND i < 90) * 2 + (time(at) > '09') * 4) AS y FROM t;
	DROP TABLE t; ALTER TABLE u RENAME TO t;
	SELECT tree_train('m', 't', 'y', '{"algorithm": "cart", "prune": "none"}');`

func TestNothingOverflowsOnAPhone(t *testing.T) {
	const deep = tables + `CREATE TABLE u AS SELECT i, i % 2 AS y FROM t WHERE i < 60; DROP TABLE t; ALTER TABLE u RENAME TO t; SELECT tree_train('m', 't', 'y', '{"algorithm": "id3"}')`
	for _, sql := range []string{awkward, deep} {
		b := open(t, sql, true)
		b.do(chromedp.EmulateViewport(320, 700), chromedp.Click(chromedp.CSS("#unfold")))
		want(b, "what sticks out", ask[string](b, `[...document.querySelectorAll("main *:not(.matrix, .matrix *, svg *, option)")].filter(e => {
			const box = e.closest("form > *, form, .line, main") ?? e, own = e.getBoundingClientRect();
			return e.checkVisibility() && own.right > Math.min(320, box.getBoundingClientRect().right) + 1;
		}).slice(0, 3).map(e => e.outerHTML.slice(0, 80)).join()`), "")
		want(b, "the names of the matrix's rows stay", ask[bool](b, `(() => {
			document.querySelector("#classes .scrolls").scrollLeft = 9999;
			return document.querySelector(".matrix tbody th").getBoundingClientRect().left >= 0;
		})()`), true)
	}
}

func TestALeafShowsItsRuleAndAListIsGivenInFull(t *testing.T) {
	b := open(t, awkward, true)
	want(b, "the form comes first", ask[string](b, `document.querySelector("#tree :is(input, select, summary, button)").closest("form").id`), "row")
	b.do(chromedp.Click(chromedp.CSS("#unfold")), chromedp.Focus(chromedp.CSS(".tree div.line")), chromedp.KeyEvent(kb.Enter))
	want(b, "the rule is merged", strings.Contains(b.text("#tree .rules")+b.text("#tree .more"), strings.TrimSuffix(strings.TrimPrefix(b.text(".whole-rule"), "Where "), ".")), true)
	b.do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.ArrowUp))
	want(b, "the arrows come back", ask[bool](b, `document.activeElement === document.querySelector(".tree div.line")`), true)
	b.do(chromedp.KeyEvent(kb.Tab))
	want(b, "one Tab leaves the tree", ask[bool](b, `!document.activeElement.closest(".tree")`), true)
	for i := range 40 {
		want(b, fmt.Sprint("category ", i, " is listed"), strings.Contains(b.text("#lists"), fmt.Sprint("name ", i, "”")), true)
	}
}

func TestAllIsPrinted(t *testing.T) {
	for _, withScripts := range []bool{true, false} {
		b := open(t, tables+`SELECT tree_train('m', 't', 'y', '{"algorithm": "cart", "prune": "none"}')`, withScripts)
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
		check(t, err)
		want(b, "nodes", fmt.Sprint(b.shown(".tree .line")), b.get("SELECT count(*) FROM tree_nodes('m')"))
		want(b, "rules", fmt.Sprint(b.shown(".rules .line")), b.get("SELECT leaves FROM models"))
		want(b, "the chosen costs", b.shown("#miss, #alarm, #cost") == 3, withScripts)
	}
}

// flaggedAt types a cut-off, and then changes a cost, which must leave it alone.
func (b *browser) flaggedAt(percent string) string {
	return ask[string](b, fmt.Sprintf(`typed.value = %q; typed.dispatchEvent(new Event("input", {bubbles: true}));
		miss.value = 3; miss.dispatchEvent(new Event("input", {bubbles: true}));
		(caught.textContent + " " + alarms.textContent).replaceAll(",", "")`, percent))
}

func TestATypedCutoffFlagsWhatSQLDoes(t *testing.T) {
	testenv.Full(t)
	const many = `CREATE TABLE u AS SELECT t.*, value + i / 400.0 AS more FROM t, json_each('[1, 2, 3, 4, 5, 6, 7, 8]'); DROP TABLE t; ALTER TABLE u RENAME TO t;`
	const boosted = `"algorithm": "boost", "trees": 200, "learning_rate": 0.01, "max_features": 1, "subsample": 0.5`
	for _, c := range []struct{ rows, options string }{{"", `"algorithm": "cart", "prune": "none", "max_depth": 4, "smooth": 9`}, {"", boosted}, {many, boosted}} {
		b := open(t, tables+c.rows+`SELECT tree_train('m', 'SELECT * FROM t WHERE i > 9', 'y', '{`+c.options+`}');
			CREATE TABLE steps AS SELECT * FROM tree_thresholds('m', 't')`, true)
		typed := ask[[]string](b, `[...Array(101).keys()].map(String).concat(JSON.parse(cutoffs.text).slice(0, -1).map(c => c.chance.slice(0, -1)))`)
		labels := typed[101:]
		want(b, "different labels", len(slices.Compact(slices.Clone(labels))), len(labels))
		for _, percent := range typed {
			want(b, "flagged at "+percent, b.flaggedAt(percent), b.get("SELECT ifnull(max(tp), 0) || ' ' || ifnull(max(fp), 0) FROM steps WHERE threshold >= ? / 100.0", percent))
		}
		var steps []struct {
			Threshold float64
			Flagged   string
		}
		check(t, b.db.Select(&steps, "SELECT threshold, tp || ' ' || fp AS flagged FROM steps"))
		want(b, "the curve is thinned", len(steps) > len(labels), c.rows == many)
		for _, s := range steps[:min(len(steps), 400)] {
			if got := b.flaggedAt(fmt.Sprint(100 * s.Threshold)); !strings.Contains(b.text("#chance"), "next step") || c.rows != many {
				want(b, fmt.Sprint("flagged at the threshold ", s.Threshold), got, s.Flagged)
			}
		}
	}
}

func TestAPrintedMatrixIsWholeAndAPhoneBreaksNoWordOrNumber(t *testing.T) {
	for _, classes := range []string{"6", "30"} {
		b := open(t, tables+`CREATE TABLE u AS SELECT i % `+classes+` AS x, 'Extraordinarily long_name of class ' || (i % `+classes+`) AS y, 12345 AS w FROM t; DROP TABLE t; ALTER TABLE u RENAME TO t;
			SELECT tree_train('m', 't', 'y', '{"algorithm": "id3", "weight": "w"}')`, true)
		b.do(chromedp.EmulateViewport(340, 700))
		want(b, "the lines of a word", ask[int](b, `(() => {
			const text = document.querySelector(".matrix tbody th").lastChild, word = new Range();
			word.setStart(text, 1);
			word.setEnd(text, 16);
			return word.getClientRects().length;
		})()`), 1)
		want(b, "the tree's box hides lines", ask[bool](b, `outline.scrollHeight > outline.clientHeight + 1`), false)
		b.do(chromedp.EmulateViewport(680, 1000)) // A4, within its margins
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
		check(t, err)
		want(b, "the matrix is on the paper", ask[bool](b, `document.querySelector(".matrix").getBoundingClientRect().right <= 680`), true)
	}
}

func TestTheFormSaysWhatItLacks(t *testing.T) {
	b := open(t, tables+`CREATE TABLE u AS SELECT at, ifnull(kind, 'none') AS kind, (at > '2024-01-01 08:00') + 2 * (kind IS 'k1') AS y FROM t; DROP TABLE t; ALTER TABLE u RENAME TO t;
		SELECT tree_train('m', 't', 'y', '{"algorithm": "id3", "missing": ["none"]}')`, true)
	ask[string](b, fmt.Sprintf(fill, `{"kind": "none", "at": ""}`))
	want(b, "a value that means NULL", ask[string](b, `document.querySelector("#row select").selectedOptions[0].text`), "none")
	want(b, "a partial answer", b.text("#next"), "Not final: fill in at (UTC) to go further.")
	node, _, _ := strings.Cut(ask[string](b, fmt.Sprintf(fill, `{"kind": "k1", "at": "2024-01-02"}`)), " ")
	want(b, "a date without a time", node, b.get(`SELECT node FROM tree_score('m', 'SELECT ''k1'' AS kind, ''2024-01-02'' AS at')`))
	b.do(chromedp.SendKeys(chromedp.CSS("#row input"), kb.End+" 1"))
	want(b, "half a time", strings.Contains(b.text("#why"), "Write it like"), true)
}

func TestKeysFillTheForm(t *testing.T) {
	b := open(t, `CREATE TABLE t AS SELECT column1 AS x, column2 AS y FROM (VALUES (1, 1500.5), (2, 1500.5), (8, 20.25), (9, 20.25)); SELECT tree_train('m', 't', 'y')`, true)
	b.do(chromedp.SendKeys(chromedp.CSS("#row input"), "5"))
	want(b, "at the threshold", b.text("#answer"), "1,500")
	b.do(chromedp.KeyEvent(".1" + kb.Enter))
	want(b, "above it", b.text("#answer"), "20.25")
	b.do(chromedp.KeyEvent("e"))
	want(b, "half a number", b.text("#answer"), "No answer")
	b.do(chromedp.Click(chromedp.CSS("#row button")))
	want(b, "lit nodes after Clear", b.shown(".lit"), 0)
}

func TestTheSliderFindsTheCheapestCutoff(t *testing.T) {
	b := open(t, tables+`SELECT tree_train('m', 'SELECT * FROM t WHERE i > 9', 'y', '{"algorithm": "boost", "trees": 20, "learning_rate": 0.1}')`, true)
	b.do(chromedp.SendKeys(chromedp.CSS("#miss"), kb.End+kb.Backspace+"5"))
	want(b, "the cost", b.text("#cost"), b.get("SELECT min(5 * fn + fp) FROM tree_thresholds('m', 't')"))
	b.do(chromedp.SendKeys(chromedp.CSS("#slider"), kb.Home))
	want(b, "flagging all", b.text("#caught")+" "+b.text("#alarms"), b.get("SELECT sum(y = 'yes') || ' ' || sum(y = 'no') FROM t"))
	b.do(chromedp.KeyEvent(kb.End))
	want(b, "flagging none", b.text("#cost"), b.get("SELECT 5 * sum(y = 'yes') FROM t"))
	want(b, "an ensemble's tree", b.shown("#tree"), 0)
}

func TestNamesStayText(t *testing.T) {
	const hostile = `</script><img src=x onerror=alert(1)><!--{{.}}&amp;`
	b := open(t, strings.ReplaceAll(tables+`CREATE TABLE u AS SELECT size AS "n$", kind || '$' AS "c$", y || '$' AS "y$" FROM t; DROP TABLE t; ALTER TABLE u RENAME TO t;
		SELECT tree_train('m', 't', 'y$', '{"algorithm": "id3", "max_depth": 3}')`, "$", hostile), true)
	want(b, "images", ask[int](b, "document.images.length"), 0)
	want(b, "the title", ask[string](b, "document.title"), "Predicting y"+hostile)
	b.do(chromedp.SendKeys(chromedp.CSS("#row input"), "3"))
	want(b, "the answer has the class", strings.Contains(b.text("#answer"), hostile), true)
	b.do(chromedp.EmulateViewport(340, 700))
	want(b, "a phone scrolls sideways", ask[bool](b, "document.documentElement.scrollWidth > innerWidth"), false)
}

func TestFiguresNeedNoScript(t *testing.T) {
	b := open(t, tables+`SELECT tree_train('m', 't', 'y')`, false)
	want(b, "forms and buttons", b.shown("form, button"), 0)
	want(b, "charts of the ranking", b.shown("#ranking svg"), 3)
	want(b, "cut-offs", b.shown("#cutoff tbody tr"), 5)
}

func TestThePicturesLabelsDiffer(t *testing.T) {
	b := open(t, tables+`CREATE TABLE u AS SELECT 'One_Story_' || (1945 + i % 12) || '_and_Newer_All_Styles_' || (i % 12 > 5) AS kind, size, 'a long class, number ' || (i % 12) || ', of a dozen alike' AS y FROM t;
		DROP TABLE t; ALTER TABLE u RENAME TO t; SELECT tree_train('m', 't', 'y', '{"algorithm": "id3"}')`, true)
	for _, picture := range []string{"tree_svg('m')", "tree_regions('m', 'size', 'kind', 't')"} {
		want(b, picture, ask[string](b, fmt.Sprintf(`(svg => {
			const count = (selector, of) => new Set([...svg.querySelectorAll(selector)].map(of).filter(Boolean)).size;
			return [count("text", e => /^On/.test(e.textContent) && e.textContent), count("text", e => /^'a /.test(e.textContent) && e.textContent),
				count("rect[rx='2'][stroke-width='0.5']", e => e.getAttribute("fill"))].join();
		})(new DOMParser().parseFromString(%q, "image/svg+xml"))`, b.get("SELECT "+picture))), "12,12,12")
	}
}
