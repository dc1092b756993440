package dataframe_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

var damages = flag.Int("damages", 10, "in how many ways to damage each query of the SQL files")

// Whatever a slip of the hand makes of a query, it gets a plan or an error that is not Shoal's own fault.
func TestDamagedQueriesGetClearErrors(t *testing.T) {
	word := regexp.MustCompile(`'[^']*'|\w+|[<>=|:-]+|\S`)
	random := rand.New(rand.NewPCG(1, 2))
	for _, file := range []string{"core", "language", "compound", "windows", "nested"} {
		cases := strings.Split(string(must(os.ReadFile("testdata/sql/"+file+".sql"))(t)), caseMark)
		s := openSQLSession(t, "")
		exec(t, s, setupStatements(t, cases[0])...)
		for _, text := range cases[1:] {
			question, _, _ := strings.Cut(text, resultMark)
			_, query, _ := strings.Cut(question, "\n")
			words := word.FindAllString(query, -1)
			for range *damages {
				at := random.IntN(len(words))
				from := random.IntN(len(words))
				put := words[from:min(from+random.IntN(3), len(words))]
				damaged := strings.Join(slices.Concat(words[:at], put, words[min(at+random.IntN(4), len(words)):]), " ")
				_, err := s.SQL(damaged).Explain(t.Context())
				if known, ok := errors.AsType[*dataframe.Error](err); err != nil && (!ok || known.Class == "INTERNAL_ERROR") {
					t.Errorf("%v\n%s", err, damaged)
				}
			}
		}
	}
}
