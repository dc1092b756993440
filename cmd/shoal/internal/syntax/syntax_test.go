package syntax_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
)

func TestDetect(t *testing.T) {
	for language, cells := range map[syntax.Language][]string{
		syntax.SQL: {
			"select", "SELECT(1)", "/* x */ with a AS (", "(SELECT 1) UNION", "-- x\nfrom t",
			"values (1)", "SET a=b", "SELECT :x", "SELECT .5", "%sql x := 1", "%%sql\nx", "SELCT 1;",
			"SUMMARIZE t", "COPY (SELECT 1) TO 'a.csv'",
		},
		syntax.Go: {
			"select {}", "from, to := 1, 2", "set := 1", "table.Len()", "delete(m, k)", "values[0]",
			"show(x)", "update = 1", "var x int;", "(1 + 2)", "%go select", "load <- 1", "values += 1",
			"copy(a, b)", ".5 + 1", "help := 1",
		},
		syntax.Magic: {"%tables", " %gone", ".tables", `\d t`, "help"},
	} {
		for _, cell := range cells {
			if got := (syntax.Detector{IsGoName: func(name string) bool { return name == "load" }}).Detect(cell).Language; got != language {
				t.Errorf("%q is in language %d, want %d", cell, got, language)
			}
		}
	}
}

func TestComplete(t *testing.T) {
	for want, cells := range map[bool][]string{
		true: {
			"", "SELECT 1;", "SELECT 1; -- x", "-- x", "// x", "x := 1 // y,", "f(\n1,\n)",
			"x := \"open", "%tables", "%sql\nSELECT 1;", ")", "x\nSELECT 1;",
		},
		false: {
			"SELECT 1", "SELECT ';", "SELECT 1 -- ;", "SELECT 1; SELECT", "SELECT /* ;",
			"x := `a", "df.", "x +", "if x {", "/* x", "%sql", "%go\n", "SELECT 1;\nf(1,",
		},
	} {
		for _, cell := range cells {
			if (syntax.Detector{}).Complete(cell) != want {
				t.Errorf("Complete(%q) is not %v", cell, want)
			}
		}
	}
}

// The editor colours whatever has been typed so far.
func TestSpansLieInOrderWithinAnyText(t *testing.T) {
	pieces := strings.Split("SELECT|func|%|%sql|%go|'|\"|`|\\|--|//|/*|*/|;|\n|\r\n| |(|}|서울|1e|.|x|\xff", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := ""
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		end := 0
		for _, span := range (syntax.Detector{}).Spans(text) {
			if span.Start < end || span.End < span.Start || span.End > len(text) {
				t.Fatalf("%q has the span %v after %d", text, span, end)
			}
			end = span.End
		}
		syntax.Receiver(text)
	}
}
