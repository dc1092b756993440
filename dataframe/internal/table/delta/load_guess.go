package delta

import (
	"encoding/json"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/store"
)

// guessedKey, in a column's metadata, says that nobody chose it to be a number: the first files only looked so.
const guessedKey = "shoal.guessed"

func (l *loading) markGuesses() error {
	for _, c := range l.tx.definition.Columns {
		if c.Type.IsIntegral() && l.base.Columns.Index(c.Name) < 0 && l.copies(c.Name) {
			if c.Metadata == nil {
				c.Metadata = map[string]json.RawMessage{}
			}
			c.Metadata[guessedKey] = json.RawMessage("true")
		}
	}
	return l.tx.definition.Settle(&l.base.Definition)
}

// isGuessedNumber reports whether a column of the files is copied to one that was guessed to hold integers.
func (l *loading) isGuessedNumber(name string) bool {
	at := l.base.Columns.Index(name)
	return at >= 0 && l.base.Columns[at].Metadata[guessedKey] != nil && l.base.Columns[at].Type.IsIntegral() && l.copies(name)
}

// checkGuesses refuses codes such as 01234 for a column that was guessed to hold numbers,
// where they would lose their spelling.
func (l *loading) checkGuesses(files []store.Entry, own types.Schema) error {
	for _, field := range own {
		if field.Type.Kind != types.KindString || !l.isGuessedNumber(field.Name) {
			continue
		}
		pattern := logical.Constant(types.String, vector.Value{Text: `^(0|\+)[0-9]+$`})
		isCode := logical.Apply("rlike", logical.Named(field.Name), pattern)
		codes, err := analyzer.Plan(l.st, logical.NewQuery(&logical.Where{Condition: isCode}, logical.NewQuery(l.readOf(files))))
		if err != nil {
			return err
		}
		if report, err := query.Run(l.st, codes, nil); err != nil {
			return err
		} else if report.Rows > 0 {
			return fault.New("DELTA_SCHEMA_MISMATCH",
				"the column %q was taken for numbers from the first files, and %d values here would lose a leading 0 or +; "+
					"declare its type with CREATE OR REPLACE TABLE, and load all the files again", field.Name, report.Rows)
		}
	}
	return nil
}
