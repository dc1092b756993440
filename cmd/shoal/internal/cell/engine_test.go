package cell_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/cell"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/dataframe"
)

// notebook is an engine, and its display.
type notebook struct {
	*cell.Engine
	t     *testing.T
	mutex sync.Mutex
	shown []ipynb.Output
}

func (n *notebook) Width() int { return 60 }

func (n *notebook) Show(output ipynb.Output) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.shown = append(n.shown, output)
}

func open(t *testing.T) *notebook {
	t.Chdir(t.TempDir())
	log := new(page.Log)
	session, err := dataframe.Open(t.Context(), dataframe.OnStatement(log.Record))
	if err != nil {
		t.Fatal(err)
	}
	n := &notebook{t: t}
	n.Engine = cell.New(cell.Config{Session: session, Log: log, Params: map[string]string{"day": "2024-01-31"}}, n)
	t.Cleanup(func() {
		n.Close()
		session.Close()
	})
	return n
}

// run gives a cell's outputs of a media type, and then its error after "error: ".
func (n *notebook) run(ctx context.Context, source, media string) string {
	err := n.Run(ctx, source)
	n.mutex.Lock()
	defer n.mutex.Unlock()
	var out strings.Builder
	for _, output := range n.shown {
		out.WriteString(output.Data[media])
	}
	n.shown = nil
	if err != nil {
		out.WriteString("error: " + err.Error())
	}
	return strings.TrimSpace(out.String())
}

// expect runs pairs of a cell and its text. A text that starts with ~ need only be contained.
func (n *notebook) expect(pairs ...string) {
	n.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		got := n.run(n.t.Context(), pair[0], ipynb.Plain)
		part, partial := strings.CutPrefix(pair[1], "~")
		if partial && !strings.Contains(got, part) || !partial && got != pair[1] {
			n.t.Errorf("cell %s\ngave\n%s\nwant\n%s", pair[0], got, pair[1])
		}
	}
}

func TestCells(t *testing.T) {
	for name, pairs := range map[string][]string{
		"variables": {
			"x := 20", "", "x + 1", "21", "_ * 2", "42", "x = 1; x++", "", "x", "2",
			`x := fmt.Sprint(x, "!")`, "", "x", "2!", "var a, b = 1, []int{2}", "", "a + b[0]", "3",
			"const k = 1 << 40", "", "k / 1024", "1073741824", "math.Pi / 2", "1.5707963267948966", "3 * time.Second", "3s",
			"for i := range 2 {\n fmt.Println(i)\n}", "0\n1", "for _, v := range b { _ = v }", "", `strings.Cut("a=b", "=")`, "a, b, true",
			`values := []int{7}`, "", "values", "[7]", "values[0]", "7", "s := 5", "", "s", "5", "nil", "~error: ",
		},
		"functions": {
			"rate := 2\nfunc scale(n int) int { return n * rate }\nscale(4)", "8", "rate = 3", "", "scale(4)", "12",
			"func scale(s string) string { return s + s }", "", `scale("a")`, "aa",
			"func fib(n int) int {\n if n < 2 { return n }\n return fib(n-1) + fib(n-2)\n}", "", "fib(10)", "55",
			"func() int { return 3 }()", "3",
			"next := func() func() int { n := 0; return func() int { n++; return n } }()", "", "next(); next()", "2",
			"func Map[T, U any](in []T, f func(T) U) (out []U) { for _, x := range in { out = append(out, f(x)) }; return }", "",
			"Map([]int{1, 2}, strconv.Itoa)", "[1 2]", `slices.Sorted(maps.Keys(map[string]int{"b": 1, "a": 2}))`, "[a b]",
			`for w := range strings.SplitSeq("a b", " ") { fmt.Print(w) }`, "ab",
		},
		"types": {
			"type P struct{ X, y int }\nfunc (p P) Sum() int { return p.X + p.y }",
			"", "p := P{1, 2}", "", "p.Sum() + p.y", "5", "p", "{X:1 y:2}",
			"type Summer interface{ Sum() int }", "", "all := []Summer{p, &P{3, 4}}",
			"", "all[0].Sum() + all[1].Sum()", "10", "all[0].(P).X", "1",
			`func (p P) String() string { return fmt.Sprint("P", p.Sum()) }`, "", "P{2, 2}", "P4", "p.Sum()", "3",
			"type P struct{ Name string }", "", `P{"new"}`, "{Name:new}", "p.Sum()", "3",
			"type Box[T any] struct{ v T }\nfunc (b *Box[T]) Set(v T) { b.v = v }", "",
			"b := &Box[int]{}", "", "b.Set(4); b.v", "4", "[]*Box[int]{b}[0].v", "4",
			"u := []struct{ a int }{{1}}", "", "u = append(u, struct{ a int }{2}); u", "[{a:1} {a:2}]",
			"type Number interface{ ~int | ~float64 }\ntype E struct{}\nfunc (E) Error() string { return `mine` }", "",
			"var e error = fmt.Errorf(`a: %w`, E{})", "", "errors.As(e, new(E))", "true", "e", "a: mine",
		},
		"types across cells": {
			"type shape interface{ area() int }", "", "type square struct{ side int }",
			"", "func (q *square) area() int { return q.side * q.side }", "",
			"var one shape = &square{3}", "", "type framed struct{ *square }", "", "one.area() + shape(framed{&square{2}}).area()", "13",
			"func total[S shape](all ...S) (n int) { for _, x := range all { n += x.area() }; return n }",
			"", "total(&square{1}, &square{2})", "5",
			"type color int\nconst (\nred color = iota\nblue\n)\nfunc (c color) String() string { return []string{`red`, `blue`}[c] }", "", "[]color{blue}", "[blue]",
			"type node struct{ next *node; Tag string `json:\"tag\"` }", "", "n := &node{next: &node{Tag: `b`}}",
			"", "text, _ := json.Marshal(n.next); string(text)", `{"tag":"b"}`,
			"type pair[T any] struct{ a, b T }\nfunc (p pair[T]) String() string { return fmt.Sprint(p.b, p.a) }",
			"", "pairs := map[int]pair[int]{0: {1, 2}}", "", "pairs[0]", "2 1",
			"type byLen []string\nfunc (b byLen) Len() int { return len(b) }\nfunc (b byLen) Less(i, " +
				"j int) bool { return len(b[i]) < len(b[j]) }", "",
			"func (b byLen) Swap(i, j int) { b[i], b[j] = b[j], b[i] }", "",
			"words := byLen{`ccc`, `a`}; sort.Sort(words); words", "[a ccc]",
			"keys := maps.Keys(map[int]int{1: 2})", "", "slices.Collect(keys)", "[1]",
			"report, _ := s.Range(2).Run(ctx)", "", "report.Stages[0].Plan()", "~Range", "s.Range(2).Schema(ctx)", "~id bigint",
		},
		"imports": {
			"import (\n\"fmt\"\nre \"regexp\"\n)", "", `re.MustCompile("a+").FindString("baa")`, "aa",
			`import "example.com/nothing"`, `~error: cell 3:1:8: cells cannot import "example.com/nothing"`,
			"package main\n\nfunc main() { fmt.Println(`hi`) }", "", "main()", "hi",
		},
		"failures": {
			"x := 1\nnope(x)", "error: cell 1:2:1: undefined: nope", "x", "~undefined: x", "_", "~_ has no value yet",
			"y := 1\nvar m map[int]int\nm[y] = 1", "error: cell 4:3: panic: assignment to entry in nil map", "y", "1",
			`panic("no")`, "error: cell 6:1: panic: no", "os.Exit(3)", "error: exit status 3", `log.Fatal("bad")`, "error: bad",
			"func loop(n int) int { return loop(n+1) + 1 }", "", "loop(0)", "~error: stack overflow",
			"var wg sync.WaitGroup; wg.Go(func() { panic(`lost`) }); wg.Wait()", "panic in a goroutine: lost",
			"go func(n int) { panic(n) }(7); time.Sleep(time.Second)", "panic in a goroutine: 7",
			"os.Remove(`absent`)\nfmt.Println(`went on`)", "error: remove absent: no such file or directory",
			"n, err := strconv.Atoi(`x`)", `~invalid syntax`, "err != nil", "true",
			"x := ", "~error: cell 16:", "1 + 1; y", "~is not used", "}", "~error: cell 18:", "} ; func g() {", "~error: cell 19:",
			"SELECT 1 / 0;", "~error: [DIVIDE_BY_ZERO]", "SELCT 1;", "~error: [PARSE_SYNTAX_ERROR]", "%nope", "~%help lists",
			`s.Range(1).Select("nope")`, `~error: [UNRESOLVED_COLUMN] no column "nope"`, "y + 1", "2",
		},
		"generic goroutines": {
			"func fail[T any](wg *sync.WaitGroup, f func(T) T, all ...T) { defer time.AfterFunc(time.Second, " +
				"wg.Done); panic(f(all[0])) }\nfunc same[T any](x T) T { return x }", "",
			"var wg sync.WaitGroup; n := 7.5; wg.Add(1); go fail(&wg, same, n, 1); n = 0; wg.Wait()", "panic in a goroutine: 7.5",
			"wg.Add(1); go fail[int](&wg, same, []int{3}...); wg.Wait()", "panic in a goroutine: 3",
			"done := make(chan int); go close(done); <-done", "0",
		},
		"frames": {
			"SELECT id, id * 2 AS twice FROM range(3);", "~3 rows", "_.Count(ctx)",
			"3", "SELECT sum(twice) FROM _", "~│          6 │", "FROM _;", "~ 6 │",
			"type Row struct{ ID int64; Name string }", "", `df := dataframe.FromSlice(s, []Row{{1, "a"}, {2, "b"}})`, "",
			`dataframe.Collect[Row](ctx, df.Filter(fn.Col("id").Gt(1)))`,
			"[{ID:2 Name:b}]", "dataframe.First[Row](ctx, df)", "{ID:1 Name:a}",
			"for row, err := range dataframe.Rows[Row](ctx, df) { fmt.Print(row.Name, err); break }", "a<nil>",
			`df.CreateOrReplaceTempView("people")`, "",
			`s.Register(dataframe.Func1("shout", func(s string) string { return s + "!" }))`, "",
			"SELECT max(shout(name)) AS m FROM people", "~│ b! ", "df.Show(ctx)",
			"~2 rows", "CREATE TEMP VIEW v AS SELECT 1", "", "FROM _", "~│ b! ",
			`s.Register(dataframe.Func("boom", func(n int64) int64 { return 1 / (n - n) }))`,
			"", "SELECT boom(id) FROM people", "~divide by zero",
			"SELECT :day AS d", "~2024-01-31", `params["day"] = "later"`, "", "SELECT :day AS d", "~later",
			`s.SQL("SELECT :n AS n", sql.Named("n", 7))`, "~│   7 │",
			`df.Select(fn.Transform(fn.Array("id"), func(c dataframe.Column) dataframe.Column { return c.Add(1) }).As("a"))`, "~│ [3] ",
			`for r := range df.Records(ctx) { fmt.Print(r.Column(0).(*array.Int64).Value(1)) }`, "2",
			`df.MapBatches("id bigint, name string", func(_ context.Context, r arrow.RecordBatch) (arrow.RecordBatch, error) { return r.NewSlice(0, 1), nil })`, "~1 row",
			"_, err := df.Select(`nope`).Count(ctx); e, _ := errors.AsType[*dataframe.Error](err); e.Class", "UNRESOLVED_COLUMN",
			"type Sums struct{ N, Total int64 }\n" +
				`s.Register(dataframe.AggregateFunc("middle", func(s Sums, n int64) Sums { return Sums{s.N + 1, s.Total + n} },
				func(a, b Sums) Sums { return Sums{a.N + b.N, a.Total + b.Total} }, func(s Sums) float64 { return float64(s.Total) / float64(s.N) }))`, "",
			"SELECT id % 2 AS k, middle(id) AS m FROM range(10000) GROUP BY k ORDER BY k", "~│      0 │ 4999.0 │\n│      1 │ 5000.0 │",
		},
		"both languages in one cell": {
			"n := 2\n-- a comment\nCREATE TEMP VIEW v AS\nSELECT 5 AS x;\n%go\nfmt.Println(n)\nnope",
			"error: cell 1:7:1: undefined: nope", "%sql SELECT x FROM v", "~│   5 │",
		},
		"tables": {
			"SELECT '서울' AS city, 'a\\u001b[2Jb' AS raw, 1.5 AS n",
			"┌────────┬───────────┬──────────────┐\n│ city   │ raw       │ n            │\n│ string │ string    │ decimal(2,1) │\n" +
				"├────────┼───────────┼──────────────┤\n│ 서울   │ a\\x1b[2Jb │          1.5 │\n└────────┴───────────┴──────────────┘\n1 row",
			"FROM range(5000)", "~│     19 │\n│      ⋮ │\n│   4980 │", "FROM range(5000)",
			"~5000 rows (40 shown)", "FROM range(40)", "~│     39 │\n└────────┘\n40 rows",
			"FROM range(1000000000000)", "~more than 10000000 rows (20 shown)", "FROM range(0)", "~0 rows",
			"SELECT repeat('가', 50) a, repeat('b', 50) b, repeat('c', 50) c, 4 d", "~│ 가가가가가가가가가가가… │ bbbbbbbbbbbbbbbbbbbbbbb… │ … │",
			"FROM _", "~1 row, 4 columns (2 shown); %vertical shows them all",
		},
		"formats": {
			"SELECT id, 'a\\tb' AS `도시` FROM range(3)", "~3 rows", "%vertical SELECT 1 AS a, NULL AS long", "── row 1 ──\na    │ 1\nlong │ NULL\n1 row",
			"%rows 2", "", "%format vertical", "", "%rows", "A table shows up to 2 rows",
			"FROM _", "── row 1 ──\nid   │ 0\n도시 │ a\\tb\n⋮\n── row 3 ──\nid   │ 2\n도시 │ a\\tb\n3 rows (2 shown)",
			"%format CSV", "", "FROM range(3)", "id\n0\n1\n2", "%format jsonl", "", "FROM range(1)", `{"id":0}`,
			"%format table", "", "%rows all", "", "FROM range(50)", "~│     25 │", "%format", "The format is table",
			"%rows 0", "~from 1 to", "%rows many", "~from 1 to", "%format arrow", "~one of table, vertical, csv, jsonl",
		},
		"tables of other schemas": {
			"CREATE SCHEMA shop", "", "CREATE VIEW shop.orders AS SELECT 1 AS id", "",
			"%tables", "~another schema: shop", "%tables shop", "~│ orders │", `\dt shop.*`, "~│ orders │", "%tables nope", "~SCHEMA_NOT_FOUND",
			".schema", "~Here that is %tables", `\d+ shop.orders`, "~│ id ", ".mode json", "Here that is %format jsonl",
		},
		"other shells' commands": {
			"CREATE TEMP VIEW v AS SELECT 1 AS amount", "", "help", "~%tables [SCHEMA]  ", "HELP;", "~%tables [SCHEMA]  ",
			".tables", "~Here that is %tables┌", `\d`, "~temporary view", `\d v`, "~│ amount │", ".schema v", "~Here that is %schema v",
			`\x`, "Here that is %format vertical", `\x`, "Here that is %format table", ".mode line", "Here that is %format vertical",
			".nope", "error: there is no .nope; %help lists the commands", "help := .5", "", "help", "0.5",
		},
		"places in SQL count from the cell": {
			"SELEC * FROM t", "error: [PARSE_SYNTAX_ERROR] line 1, column 1: expected a statement at: SELEC * FROM t",
			"\nselec 1", "~[PARSE_SYNTAX_ERROR] line 2, column 1", "SELEC\n  a,\n  b\nFROM t", "~[PARSE_SYNTAX_ERROR] line 1, column 1",
			"n := 1\n\nSET a = 1;\n-- SELECT nope\nSELECT nope", "~[UNRESOLVED_COLUMN] line 5, column 8",
			"SET a = '서울'; SELECT nope", "~line 1, column 22", "%%sql\nSELECT 1,\n  nope", "~line 3, column 3",
			"SELECT 1,\n  2 +", "~[PARSE_SYNTAX_ERROR] line 2", "n m", "~expected ';'", "const MAX = 3\nMAX\n", "3",
		},
		"bars without a number": {
			"VALUES ('a', 2.0), ('b', NULL), (NULL, 1), ('d', double('NaN'))", "~4 rows",
			"%plot bar", "~\nb     NULL\nNULL     1 ▇", "%plot bar", "~\nd      NaN", "%plot line", "~leaves out 2 of 4 rows",
		},
		"commands": {
			"%stages", "error: no query has run yet", "%files", "~nothing has been written",
			"%plot bar", "~no last result", "%help", "~%tables",
			"CREATE TABLE t USING parquet AS SELECT id, id % 3 AS k FROM range(300);",
			"~1 file", "%files", "~1 file, ", "%files t", "~the target is 128.0 MB",
			"SELECT k, count(*) AS n FROM t GROUP BY k ORDER BY k;", "~3 rows", "%tables", "~parquet table", "%stages", "~Aggregate",
			"%schema", "~│ n      │ bigint │", "%schema t", "~│ id     │ bigint │",
			"%schema warehouse/t", "~│ k ", "%schema nope", "~TABLE_OR_VIEW_NOT_FOUND",
			"%explain SELECT k FROM t WHERE id > 1;", "~Scan", "df := s.Range(3)", "", "%explain df", "~Range",
			"%plot bar", "~n by k\n0  100 ▇▇▇", "%plot line k n", "~100 │",
			"%plot pie", "~%plot wants", "%plot bar k nope", "~UNRESOLVED_COLUMN",
			"FROM t;", "~300 rows", "%plot histogram id", "~280 to <300  20 ▇", "%plot bar", "~at most 100 rows",
			"VALUES (0.3), (0.1), (NULL), (double('NaN')), (2.0)", "~5 rows", "%plot hist", "~0.3 to <0.4  1 ▇", "%ui q.html", "~Saved",
		},
	} {
		t.Run(name, func(t *testing.T) { open(t).expect(pairs...) })
	}
}

func TestInterrupt(t *testing.T) {
	n := open(t)
	n.expect("count := 0\nfunc spin(n int64) int64 { for n > 0 {}; return n + 1 }\ns.Register(dataframe.Func(`spin`, spin))", "")
	for _, source := range []string{
		"for {}", "spin(1)", "again: goto again", "<-make(chan int)", "time.Sleep(700 * time.Millisecond); count++",
		"SELECT sum(hash(id)) FROM range(1e13);", "SELECT spin(1);",
		"s.Range(5).Select(fn.Expr(`spin(id) AS n`)).Write().Parquet(context.Background(), `out`)",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		if err := n.Run(ctx, source); !errors.Is(err, cell.ErrInterrupted) {
			t.Errorf("%s ended with %v", source, err)
		}
		cancel()
		n.expect("SELECT spin(0) AS n;", "~│      1 │")
	}
	n.expect("count", "0", "s.Read().Parquet(`out`).Count(ctx)", "~error: ")
}

func TestRichOutputsKeepTextAsText(t *testing.T) {
	n := open(t)
	for _, c := range [][2]string{
		{"SELECT '<script>' AS `<script>`, 1 AS n", ipynb.HTML}, {"%plot bar", ipynb.SVG}, {"%plot line", ipynb.SVG},
	} {
		if got := n.run(t.Context(), c[0], c[1]); strings.Contains(got, "<script>") || strings.Count(got, "&lt;script&gt;") < 2 {
			t.Errorf("%s gave %s", c[0], got)
		}
	}
}

func TestATableInHTMLTellsNullFromItsName(t *testing.T) {
	n := open(t)
	got := n.run(t.Context(), "SELECT if(id IN (0, 99), NULL, 'NULL') FROM range(100)", ipynb.HTML)
	if strings.Count(got, ">NULL</i>") != 2 || strings.Count(got, ">NULL</td>") != 38 || !strings.Contains(got, "</i></td></tr></tbody>") {
		t.Errorf("got %s", got)
	}
}

func TestSaveAndRun(t *testing.T) {
	n := open(t)
	n.expect("x := 41", "", "nope", "~error", "fmt.Println(x + 1)", "42", "%save a",
		"Saved 2 of 3 cells to a.ipynb", "%save a", "~Saved", "x = 0", "", "%run a.ipynb", "42")
	if saved, _ := os.ReadFile("a.ipynb"); !strings.Contains(string(saved), `"text": "42\n"`) {
		t.Errorf("the outputs were not saved:\n%s", saved)
	}
	n.expect("os.WriteFile(`b.ipynb`, []byte(`mine`), 0o600)", "", "%save b.ipynb",
		"~exists", "%run b.ipynb", "~not a Jupyter notebook", "%save -f b", "~Saved",
		"os.WriteFile(`loop.txt`, []byte(`%run loop.txt`), 0o600)", "", "%run loop.txt", "~without end")
}

func TestCompletion(t *testing.T) {
	n := open(t)
	n.expect("CREATE TEMP VIEW orders AS SELECT 1 AS amount, 2 AS `unit price`, 3 AS 도시",
		"", "df := s.Table(`orders`); point := struct{ Across int }{}", "",
		"os.Mkdir(`data`, 0o700); os.WriteFile(`data/x.csv`, []byte(`height\n1`), 0o600)", "")
	for text, want := range map[string]string{
		"SEL|": "SELECT", "sel|": "select", "SELECT 1 FROM ord|": "SELECT 1 FROM orders",
		"SELECT amo| FROM orders":     "SELECT amount FROM orders",
		"SELECT o.uni| FROM orders o": "SELECT o.`unit price` FROM orders o", "FROM orders WHERE 도|": "FROM orders WHERE 도시",
		"SELECT regexp_rep|": "SELECT regexp_replace", "FROM csv.`data/|": "FROM csv.`data/x.csv",
		"SELECT hei| FROM csv.`data/x.csv`": "SELECT height FROM csv.`data/x.csv`",
		"SET adaptive.enab|":                "SET adaptive.enabled", "%tab|": "%tables",
		"%schema ord|": "%schema orders", "%run da|": "%run data/", "%plot hi|": "%plot histogram",
		"df.GroupB|": "df.GroupBy", "x := df.Limit(1).\n\tWrite().Parq|": "x := df.Limit(1).\n\tWrite().Parquet",
		"fn.Coale|": "fn.Coalesce", "point.Ac|": "point.Across", "poi|": "point",
		`df.Select("amo|")`:     `df.Select("amount")`,
		`s.Read().CSV("data/x|`: `s.Read().CSV("data/x.csv`, "dataframe.Coll|": "dataframe.Collect",
	} {
		before, after, _ := strings.Cut(text, "|")
		start, candidates := n.Complete(t.Context(), before+after, len(before))
		if len(candidates) == 0 || before[:start]+candidates[0].Text+after != want {
			t.Errorf("%s: from %d, %v", text, start, candidates)
		}
		for cursor := range before + after {
			n.Complete(t.Context(), before+after, cursor) // must not panic
		}
	}
}

func TestPrintingOutlastsACellThatClosesItsStream(t *testing.T) {
	open(t).expect(`fmt.Print("last"); os.Stdout.Close()`, "last", `fmt.Print("again"); 1`, "again1")
}

func TestASavedNotebookKeepsItsPicturesAndResults(t *testing.T) {
	n := open(t)
	const file = `{"nbformat": 4, "cells": [
		{"cell_type": "markdown", "source": "![](attachment:a.png)", "attachments": {"a.png": {"image/png": "cGljdHVyZQ=="}}},
		{"cell_type": "code", "metadata": {"tags": ["chatty"]}, "source": "fmt.Print(strings.Repeat(\"é\", 1<<20))\nSELECT 6 * 700001;"}]}`
	cells, err := ipynb.Parse([]byte(file))
	if err := errors.Join(err, n.RunAll(t.Context(), cells), ipynb.Write("saved.ipynb", cells)); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile("saved.ipynb")
	for _, want := range []string{"cGljdHVyZQ==", "chatty", "is not saved", "4200006"} {
		if !strings.Contains(string(saved), want) || len(saved) > 3<<19 {
			t.Errorf("the %d bytes lack %q", len(saved), want)
		}
	}
}
