package dataframe_test

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	_ "github.com/shoal-engine/shoal/dataframe/sparkconnect"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
)

var (
	rewriteSQL  = flag.Bool("rewrite", false, "put the results that the SQL files now give in place of those they expect")
	sqlSettings = flag.String("settings", "", "run the SQL files only under these settings: key=value, parted by spaces")
	everyRule   = flag.Bool("every-rule", false, "run every SQL case with each rule off, not just with one")
	sqlRemote   = flag.String("remote", "", "run the SQL files on the Spark Connect server at this address")
)

// No setting may change an answer.
var sqlConfigurations = []struct{ name, settings string }{
	{"default", ""},
	{"unoptimized", "optimizer.enabled=false"},
	{"static", "adaptive.enabled=false shuffle.partitions=7 join.broadcast_limit=0"},
	{"spilling", "memory=1MB"},
}

// TestSQL runs the files in testdata/sql, whose README gives their form.
func TestSQL(t *testing.T) {
	paths := must(filepath.Glob("testdata/sql/*.sql"))(t)
	configurations := slices.Clone(sqlConfigurations)
	if *rewriteSQL || *sqlSettings != "" || *sqlRemote != "" || testing.Short() {
		configurations = configurations[:1]
		configurations[0].settings = *sqlSettings
	}
	for _, configuration := range configurations {
		t.Run(configuration.name, func(t *testing.T) {
			for _, path := range paths {
				t.Run(strings.TrimSuffix(filepath.Base(path), ".sql"), func(t *testing.T) {
					t.Parallel()
					runSQLFile(t, path, func(int) string { return configuration.settings })
				})
			}
		})
	}
}

// TestSQLWithOneRuleOff turns the rules off in turn, from one case to the next, under low thresholds.
// With -every-rule, it runs every case without each rule.
func TestSQLWithOneRuleOff(t *testing.T) {
	if testing.Short() || *rewriteSQL || *sqlRemote != "" {
		t.Skip("TestSQL covers the cases")
	}
	rules, passes := settings.RuleNames(), 1
	if *everyRule {
		passes = len(rules)
	}
	for pass := range passes {
		for file, path := range must(filepath.Glob("testdata/sql/*.sql"))(t) {
			t.Run(fmt.Sprint(pass, "/", strings.TrimSuffix(filepath.Base(path), ".sql")), func(t *testing.T) {
				t.Parallel()
				runSQLFile(t, path, func(number int) string {
					return "rules.thresholds=low " + rules[(pass+file+number)%len(rules)] + "=false"
				})
			})
		}
	}
}

const (
	caseMark   = "\n-- case "
	resultMark = "\n----\n"
	longResult = 200 // rows, past which a digest stands for them
)

// runSQLFile runs each case under the settings that settingsOf gives for its number.
func runSQLFile(t *testing.T, path string, settingsOf func(number int) string) {
	cases := strings.Split(strings.ReplaceAll(string(must(os.ReadFile(path))(t)), "\r\n", "\n"), caseMark)
	setup := setupStatements(t, cases[0])
	for i := 1; i < len(cases); i++ {
		question, want, _ := strings.Cut(cases[i], resultMark)
		title, script, _ := strings.Cut(question, "\n")
		name, ordered := strings.CutSuffix(title, ", ordered")
		t.Run(name, func(t *testing.T) {
			s := openSQLSession(t, settingsOf(i))
			exec(t, s, setup...)
			got, err := answerTo(t, s, dataframe.SplitStatements(script), ordered)
			if *rewriteSQL {
				cases[i] = strings.TrimSpace(question) + resultMark + got + "\n"
			} else {
				want = strings.TrimSuffix(want, "\n")
				if got != want {
					t.Errorf("%s\n-- got (settings: %s; error: %v)\n%s\n-- want\n%s", script, settingsOf(i), err, got, want)
				}
			}
		})
	}
	if *rewriteSQL {
		if err := os.WriteFile(path, []byte(strings.Join(cases, caseMark)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func setupStatements(t *testing.T, head string) []string {
	return dataframe.SplitStatements(regexp.MustCompile(`(?m)^-- include \S+`).ReplaceAllStringFunc(head, func(line string) string {
		return string(must(os.ReadFile("testdata/sql/" + strings.Fields(line)[2]))(t))
	}))
}

func openSQLSession(t *testing.T, settings string) *dataframe.Session {
	options := []dataframe.Option{dataframe.Set("warehouse", t.TempDir()), dataframe.Remote(*sqlRemote)}
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		options = append(options, dataframe.Set(key, value))
	}
	s := must(dataframe.Open(t.Context(), options...))(t)
	t.Cleanup(func() { s.Close() })
	return s
}

// answerTo spells the result of the last statement, or the class of its error.
func answerTo(t *testing.T, s *dataframe.Session, statements []string, ordered bool) (string, error) {
	last := len(statements) - 1
	exec(t, s, statements[:last]...)
	frame, _ := s.Statement(t.Context(), statements[last]) // the frame carries the error
	table, err := frame.CollectTable(t.Context())
	if failure, ok := errors.AsType[*dataframe.Error](err); ok {
		class, _, _ := strings.Cut(failure.Class, ".")
		return "error " + class, err
	} else if err != nil {
		t.Fatal(err)
	}
	header := make([]string, len(table.Schema))
	for i, field := range table.Schema {
		header[i] = field.Name + " " + field.Type.String()
	}
	lines := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		cells := make([]string, len(row))
		for j, value := range row {
			cells[j] = spellCell(table.Schema[j].Type, value)
		}
		lines[i] = strings.Join(cells, " | ")
	}
	if !ordered {
		slices.Sort(lines)
	}
	if len(lines) > longResult {
		lines = []string{fmt.Sprintf("%d rows, digest %.8x", len(lines), sha256.Sum256([]byte(strings.Join(lines, "\n"))))}
	}
	return strings.Join(append([]string{strings.Join(header, " | ")}, lines...), "\n"), nil
}

func spellCell(t types.Type, value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "NULL"
	case string:
		if t.Kind == types.KindString {
			return strconv.Quote(value)
		}
	case float64:
		return strconv.FormatFloat(value, 'g', 10, 64) // the last digits of a sum depend on the order of its terms
	case []byte:
		return fmt.Sprintf("X'%X'", value)
	case time.Time:
		switch t.Kind {
		case types.KindDate:
			return value.Format(time.DateOnly)
		case types.KindTimestamp:
			value = value.UTC()
		}
		return value.Format("2006-01-02 15:04:05.999999")
	case []any:
		for _, element := range value {
			parts = append(parts, spellCell(t.Element(), element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		if t.Kind == types.KindStruct {
			for _, field := range t.Fields {
				parts = append(parts, spellCell(field.Type, value[field.Name]))
			}
			return "(" + strings.Join(parts, ", ") + ")"
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, key+": "+spellCell(t.Value(), value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}
