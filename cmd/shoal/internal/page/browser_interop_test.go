//go:build interop

package page_test

import (
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/dataframe"
)

//go:embed testdata/contrast.js
var findFaintText string

// visit is a session whose live page is open in a tab.
type visit struct {
	tab
	*relay
	session *dataframe.Session
	log     *page.Log
}

// run runs a statement as a notebook would. The page shows its error, if it has one.
func (v visit) run(text string) {
	if result, err := v.session.Statement(v.t.Context(), text); err == nil {
		_, _ = result.Preview(v.t.Context(), 10, 100_000)
	}
}

func TestInABrowser(t *testing.T) {
	browser := startBrowser(t)
	for name, test := range map[string]func(*testing.T, visit){
		"every statement is listed":                     everyStatementIsListed,
		"an unfinished query says why and how far":      anUnfinishedQuerySaysWhyAndHowFar,
		"a run that lost an executor is shown":          aRunThatLostAnExecutorIsShown,
		"only the page's own button cancels":            onlyThePagesOwnButtonCancels,
		"the page outlives failed polls":                thePageOutlivesFailedPolls,
		"a redraw loses no click":                       aRedrawLosesNoClick,
		"a redraw keeps selection, focus and scrolling": aRedrawKeepsTheReadersPlace,
		"an unknown link says so":                       anUnknownLinkSaysSo,
		"the median of an even count":                   theMedianOfAnEvenCount,
		"it fits a phone and has contrast":              itFitsAPhoneAndHasContrast,
		"a user's text stays text":                      aUsersTextStaysText,
	} {
		t.Run(name, func(t *testing.T) {
			session, log, address := serve(t, dataframe.Set("warehouse", t.TempDir()))
			r := newRelay(t, address)
			test(t, visit{openTab(t, browser, r.url), r, session, log})
		})
	}
}

func everyStatementIsListed(t *testing.T, v visit) {
	cases := [][2]string{
		{"SELECT 1", "done"},
		{"SELEC 1", "PARSE_SYNTAX_ERROR"},
		{"SELECT idd FROM range(3)", "UNRESOLVED_COLUMN"},
		{"SELECT * FROM csv.`nowhere`", "PATH_NOT_FOUND"},
		{"SHOW TABLES", "It ran no stages."},
	}
	for _, c := range cases {
		v.run(c[0])
		v.await(".label", c[0])
		v.await("main", c[1])
	}
	statuses := evaluate[string](v.tab, "[...document.querySelectorAll('nav .dot')].map(dot => dot.classList[1]).join(' ')")
	if statuses != "done failed failed failed done" {
		t.Errorf("the list has %s", statuses)
	}
}

func anUnfinishedQuerySaysWhyAndHowFar(t *testing.T, v visit) {
	check(t, v.session.Set("slots.count", "1"))
	v.run("SELECT sum(1 / (id - 3500)) FROM range(0, 8000, 1, 8)")
	v.await("main", "DIVIDE_BY_ZERO", "Stage 0 failed after", "with 3 of 8 tasks done and 4,000 rows read", "Range 0 to 8000")
	v.screenshot("failed")

	v.run("SELECT * FROM range(1000000000000)")
	v.await("header .status", "stopped early")
	v.await("main", "its reader wanted no more after", "Stage 0 stopped after", "this process")
	if totals := v.text(".totals"); strings.Contains(totals, "Tasks\n0\n") {
		t.Errorf("the totals are %q", totals)
	}
	v.screenshot("stopped")

	path := filepath.Join(t.TempDir(), "n.csv")
	ones := strings.Repeat("1,some text to fill the line\n", 200_000)
	check(t, os.WriteFile(path, []byte("n,note\n"+ones+ones[:len(ones)/5]+"0.5,x\n"+ones), 0o600))
	v.run("SELECT sum(n) FROM csv.`" + path + "`")
	v.await(".run", "Query 1", "restarted", "does not fit the type that was guessed", "Stage 0 stopped after")
	v.await(".run + .run", "Query 2", "done")
	v.screenshot("restarted")
}

// record shows a statement that has one query with the given report.
func (v visit) record(report *dataframe.Report) {
	query := dataframe.QueryState{Start: time.Now(), Done: true}
	query.Report = report
	v.log.Record(dataframe.StatementState{ID: "made", Start: time.Now(), Done: true, Queries: []dataframe.QueryState{query}})
}

func aRunThatLostAnExecutorIsShown(_ *testing.T, v visit) {
	lost := &dataframe.Report{Unfinished: []dataframe.StageReport{{ID: 1, Tasks: 2, TasksPlanned: 5, Elapsed: time.Second}}}
	v.record(&dataframe.Report{Restarts: 1, LostRuns: []dataframe.LostRun{{Cause: "a stage's output was lost", Report: (*adaptive.Report)(lost)}}})
	v.await(".run", "Restarted: a stage's output was lost.", "Stage 1 stopped after 1.00 s, with 2 of 5 tasks done.")
}

func theMedianOfAnEvenCount(_ *testing.T, v visit) {
	split := dataframe.Decision{Before: []int64{100, 900, 200, 400}, After: []int64{100, 900, 200}}
	v.record(&dataframe.Report{Stages: []dataframe.StageReport{{Decisions: []dataframe.Decision{split}}}})
	v.await(".pair", "4 partitions, median 300 B", "3 partitions, median 200 B")
}

func onlyThePagesOwnButtonCancels(t *testing.T, v visit) {
	id, ended := startEndless(t, v.session, v.log)
	v.await("header", "running", "Cancel")
	v.screenshot("running")

	// Another site tries, and even knows the token.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>another site") }))
	defer site.Close()
	address := strings.Replace(v.url, "/?", "/cancel?query="+id+"&", 1)
	before := v.polls.Load()
	v.do(chromedp.Navigate(site.URL))
	evaluate[bool](v.tab, fmt.Sprintf("fetch(%q, {method: 'POST', mode: 'no-cors'}).then(() => true, () => true)", address))
	if v.polls.Load() == before {
		t.Fatal("the other site's request was never sent")
	}
	v.do(chromedp.Navigate(v.url))
	v.awaitRedraw(t)
	v.await("header .status", "running")

	// A newer statement must not take the button's place while the mouse is on it.
	x, y := v.centre("button")
	v.do(chromedp.MouseEvent("mouseMoved", x, y))
	v.run("SELECT 'newer'")
	v.await("nav", "newer")
	v.do(chromedp.MouseClickXY(x, y))
	v.await("main", "cancelled from the execution page", "stopped after", "tasks done")
	v.await("header .status", "cancelled")
	v.screenshot("cancelled")
	if err := <-ended; err == nil {
		t.Error("the statement succeeded")
	}
}

func thePageOutlivesFailedPolls(t *testing.T, v visit) {
	v.isBroken.Store(true)
	v.await("#notice", "Shoal does not answer")
	v.run("SELECT 'meanwhile'")
	v.isBroken.Store(false)
	v.await(".label", "meanwhile")
	if notice := v.text("#notice"); notice != "" {
		t.Errorf("the page still says %q", notice)
	}
}

func aRedrawLosesNoClick(t *testing.T, v visit) {
	v.run("SELECT 'wanted'")
	startEndless(t, v.session, v.log)
	v.await("header .status", "running")
	x, y := v.centre("nav .query:last-of-type code")
	v.do(chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	v.run("SELECT 'pushes the list down'")
	v.awaitRedraw(t)
	v.do(chromedp.MouseEvent("mouseReleased", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	v.await(".label", "wanted")
	v.await("nav", "pushes the list down")
	evaluate[bool](v.tab, "history.back(), true")
	v.await(".label", "pushes the list down")
}

func aRedrawKeepsTheReadersPlace(t *testing.T, v visit) {
	for i := range 30 {
		v.run(fmt.Sprint("SELECT ", i))
	}
	startEndless(t, v.session, v.log)
	v.do(chromedp.EmulateViewport(820, 500))
	v.await("main", "running", "crawl(id)", "Join")
	evaluate[bool](v.tab, `
		document.querySelector("nav .query:last-of-type").focus();
		getSelection().selectAllChildren(document.querySelector(".label"));
		document.querySelector(".scroll").scrollLeft = 40;
		scrollTo(0, 150), true`)
	const place = `JSON.stringify([
		getSelection().toString(), document.activeElement.lastElementChild.textContent, scrollY,
		document.querySelector(".scroll").scrollLeft, Math.round(document.activeElement.getBoundingClientRect().top)])`
	before := evaluate[string](v.tab, place)
	if !strings.Contains(before, `crawl(id)`) || !strings.Contains(before, `"SELECT 0",150,40,`) {
		t.Fatalf("the reader's place is %s", before)
	}
	clock := v.text("time")
	v.awaitRedraw(t)
	v.run("SELECT 'newer'")
	v.await("nav", "newer")
	if after := evaluate[string](v.tab, place); after != before || v.text("time") == clock {
		t.Errorf("the reader's place went from %s\nto %s, and the clock from %s to %s", before, after, clock, v.text("time"))
	}
}

func anUnknownLinkSaysSo(t *testing.T, v visit) {
	v.run("SELECT 'another'")
	v.do(chromedp.Navigate(v.url + "&query=unheardof"))
	v.run("SELECT 'and one more'")
	v.await("nav", "and one more")
	if text := v.text("main"); !strings.Contains(text, "no statement with the id unheardof") || strings.Contains(text, "SELECT") {
		t.Errorf("the page shows %q", text)
	}
}

// saved opens the saved page of all the statements so far.
func (v visit) saved() {
	file := filepath.Join(v.t.TempDir(), "page.html")
	check(v.t, page.Save(context.Background(), file, v.log))
	v.do(chromedp.Navigate("file://" + file))
}

func itFitsAPhoneAndHasContrast(t *testing.T, v visit) {
	v.run("SELECT * FROM range(1000000000000)")
	v.run("SELECT 1 / id FROM range(2)")
	v.run("CREATE TABLE orders USING parquet AS SELECT id, id % 50 AS a_rather_long_name_for_a_column_of_a_table_on_a_phone FROM range(100000)")
	v.run("CREATE TABLE totals USING parquet AS SELECT id % 7 AS k, count(*) AS n FROM orders GROUP BY 1")
	v.await("main", "Row groups", "coalesced")
	v.screenshot("wide")
	v.do(chromedp.EmulateViewport(375, 700))
	v.screenshot("phone")
	startEndless(t, v.session, v.log)
	v.await("header", "Cancel")

	inspect := func(what string) {
		for _, scheme := range []string{"dark", "light"} {
			features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
			_, err := chromedp.Call(v.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
			check(t, err)
			v.screenshot(what + "-" + scheme)
			if faint := evaluate[[]string](v.tab, findFaintText); len(faint) > 0 {
				t.Errorf("on the %s page, in the %s scheme, these lack contrast: %q", what, scheme, faint)
			}
		}
		if extra := evaluate[int](v.tab, "document.documentElement.scrollWidth - document.documentElement.clientWidth"); extra > 0 {
			t.Errorf("the %s page is %d pixels too wide", what, extra)
		}
	}
	inspect("live")
	v.saved()
	inspect("saved")
}

func aUsersTextStaysText(t *testing.T, v visit) {
	writeHostile(t, v.session)
	inspect := func(scripts int) {
		v.await("main", "200 partitions coalesced to 1", "<script>", "<img src=x")
		if n := evaluate[int](v.tab, "document.querySelectorAll('script, img').length"); n != scripts {
			t.Errorf("a column's name has become an element: there are %d, not %d", n, scripts)
		}
	}
	inspect(1)
	v.saved()
	inspect(0)
}
