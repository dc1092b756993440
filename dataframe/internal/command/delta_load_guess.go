package command

import (
	"encoding/json"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// guessedKey, in a column's metadata, says that nobody chose it to be a number: the first files only looked so.
const guessedKey = "shoal.guessed"

func (l *loading) markGuesses() error {
	for _, c := range l.Definition.Columns {
		if c.Type.IsIntegral() && l.Base.Columns.Index(c.Name) < 0 {
			if c.Metadata == nil {
				c.Metadata = map[string]json.RawMessage{}
			}
			c.Metadata[guessedKey] = json.RawMessage("true")
		}
	}
	return l.Definition.Settle(&l.Base.Definition)
}

// checkGuesses refuses codes such as 01234 for a column that was guessed to hold numbers, where they would lose their spelling.
func (l *loading) checkGuesses(files []store.Entry, own types.Schema) error {
	for _, field := range own {
		i := l.Base.Columns.Index(field.Name)
		if i < 0 || field.Type.Kind != types.KindString || l.Base.Columns[i].Metadata[guessedKey] == nil || !l.Base.Columns[i].Type.IsIntegral() {
			continue
		}
		isCode := logical.Apply("rlike", logical.Named(field.Name), textTerm(`^(0|\+)[0-9]+$`))
		codes, err := analyze(l.st, logical.NewQuery(&logical.Where{Condition: isCode}, logical.NewQuery(l.readOf(files))))
		if err != nil {
			return err
		}
		if report, err := query.Run(l.st, codes, nil); err != nil {
			return err
		} else if report.Rows > 0 {
			return fault.New("DELTA_SCHEMA_MISMATCH", "the column %q was taken for numbers from the first files, and %d values here would lose a leading 0 or +; "+
				"declare its type with CREATE OR REPLACE TABLE, and load all the files again", field.Name, report.Rows)
		}
	}
	return nil
}
