package cell

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
	"github.com/shoal-engine/shoal/dataframe"
)

// completionTime is how long finding a file's columns may hold up a key press.
const completionTime = 500 * time.Millisecond

// Candidate is a word that could stand at the cursor.
type Candidate struct {
	Text string
	Kind string // such as "columns"
}

// completion gathers the candidates for the word that ends at the cursor.
type completion struct {
	*Engine
	ctx    context.Context
	prefix string
	found  []Candidate
}

// Complete lists what could replace text from start to cursor. Both count bytes.
func (e *Engine) Complete(ctx context.Context, text string, cursor int) (start int, candidates []Candidate) {
	ctx, cancel := context.WithTimeout(ctx, completionTime)
	defer cancel()
	part := syntax.Part{Language: syntax.Go, Text: text[cursor:], Offset: cursor}
	parts, _ := e.Syntax.Split(text)
	for _, p := range parts {
		if p.Offset <= cursor && cursor <= p.Offset+len(p.Text) {
			part = p
		}
	}
	before := part.Text[:cursor-part.Offset]
	c := &completion{Engine: e, ctx: ctx, prefix: before[len(strings.TrimRightFunc(before, syntax.IsWordRune)):]}
	quoted, inQuotes := openQuote(part, len(before))
	switch {
	case part.Language == syntax.Magic:
		c.magic(part, before)
	case inQuotes && (strings.Contains(quoted, "/") || strings.HasSuffix(before, ".`"+quoted)):
		c.prefix = quoted
		c.addPaths()
	case inQuotes:
		c.addColumns(part, false)
		c.addTables()
		if len(c.found) == 0 || c.prefix == quoted {
			c.prefix = quoted
			c.addPaths()
			c.add("settings", dataframe.SettingKeys())
		}
	case part.Language == syntax.SQL:
		c.sql(part, strings.TrimSuffix(before, c.prefix))
	default:
		c.goCode(strings.TrimSuffix(before, c.prefix))
	}
	return cursor - len(c.prefix), c.found
}

// openQuote is the text from an opening quote to the cursor, if that is between quotes.
func openQuote(part syntax.Part, cursor int) (string, bool) {
	for _, span := range (syntax.Part{Language: part.Language, Text: part.Text[:cursor] + " "}).Spans() {
		if span.Class == syntax.String && span.Start < cursor && span.End > cursor {
			return part.Text[span.Start+1 : cursor], true
		}
	}
	return "", false
}

func (c *completion) add(kind string, words []string) {
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		matches := len(word) >= len(c.prefix) && strings.EqualFold(word[:len(c.prefix)], c.prefix)
		if matches && !strings.ContainsFunc(word, unicode.IsControl) &&
			!slices.ContainsFunc(c.found, func(f Candidate) bool { return f.Text == word }) {
			c.found = append(c.found, Candidate{word, kind})
		}
	}
}

func (c *completion) magic(part syntax.Part, before string) {
	name, _ := splitMagic(before)
	c.prefix = before[strings.LastIndexAny(before, " \t'\"`")+1:]
	switch {
	case c.prefix == before:
		var names []string
		for _, m := range magics() {
			names = append(names, "%"+m.name)
		}
		c.add("commands", names)
	case name == "plot" && len(strings.Fields(before+"x")) == 2:
		c.add("charts", []string{"bar", "line", "histogram"})
	case name == "format":
		c.add("formats", formats)
	case name == "rows":
		c.add("limits", []string{"all"})
	case name == "plot":
		c.addColumns(part, true)
	case name == "save" || name == "run" || name == "ui":
		c.addPaths()
	default:
		c.addTables()
		c.addPaths()
	}
}

func (c *completion) sql(part syntax.Part, before string) {
	words := strings.Fields(strings.ToUpper(before))
	switch {
	case len(words) == 1 && (words[0] == "SET" || words[0] == "RESET") ||
		len(words) == 2 && words[0] == "SET" && strings.HasSuffix(before, "."):
		c.prefix = before[strings.LastIndexFunc(before, unicode.IsSpace)+1:] + c.prefix
		c.add("settings", dataframe.SettingKeys())
	case strings.HasSuffix(before, "."):
		c.addColumns(part, true)
	case len(words) > 0 && slices.Contains([]string{"FROM", "JOIN", "INTO", "TABLE", "UPDATE", "DESCRIBE", "OPTIMIZE", "VACUUM"},
		words[len(words)-1]):
		c.addTables()
		c.add("formats", []string{"csv", "json", "parquet", "delta"})
	default:
		c.addColumns(part, true)
		if c.prefix == "" {
			return
		}
		c.addTables()
		c.addKeywords()
		c.add("functions", c.Session.FunctionNames())
	}
}

// addKeywords follows the letter case that the user has begun in.
func (c *completion) addKeywords() {
	keywords := syntax.Keywords()
	if c.prefix == strings.ToLower(c.prefix) {
		keywords = strings.Fields(strings.ToLower(strings.Join(keywords, " ")))
	}
	c.add("keywords", keywords)
}

func (c *completion) goCode(before string) {
	golang, err := c.runtime()
	if err != nil {
		return
	}
	if receiver, selects := strings.CutSuffix(strings.TrimSpace(before), "."); selects {
		c.add("members", golang.Members(syntax.Receiver(receiver)))
		return
	}
	if strings.TrimSpace(before) == "" { // too little has been typed to tell the language
		c.addKeywords()
	}
	if c.prefix != strings.ToUpper(c.prefix) || len(c.found) == 0 {
		c.add("names", golang.Names())
	}
}

func (c *completion) tableNames() (names []string) {
	tables, _ := c.Session.Tables(c.ctx) // without them there is only less to offer
	for _, table := range tables {
		if table.Name != lastView {
			names = append(names, table.Name)
		}
	}
	return names
}

func (c *completion) addTables() { c.add("tables", c.tableNames()) }

// addColumns offers those of the tables, files and frames that the cell mentions, or else of the last result.
func (c *completion) addColumns(part syntax.Part, quote bool) {
	var columns []string
	for _, frame := range c.mentioned(part) {
		names, _ := frame.Columns(c.ctx)
		columns = append(columns, names...)
	}
	if len(columns) == 0 {
		columns = c.columns.Names()
	}
	first := len(c.found)
	c.add("columns", columns)
	for i := first; i < len(c.found) && quote; i++ {
		if name := c.found[i].Text; strings.ContainsFunc(name, func(r rune) bool { return !syntax.IsWordRune(r) }) {
			c.found[i].Text = "`" + strings.ReplaceAll(name, "`", "``") + "`"
		}
	}
}

func (c *completion) mentioned(part syntax.Part) (frames []*dataframe.Frame) {
	tables, spans := c.tableNames(), part.Spans()
	for i, span := range spans {
		word := part.Text[span.Start:span.End]
		switch {
		case part.Language == syntax.Go && c.golang != nil && c.golang.Frame(word) != nil:
			frames = append(frames, c.golang.Frame(word))
		case slices.ContainsFunc(tables, func(table string) bool { return strings.EqualFold(table, unquote(word)) }):
			frames = append(frames, c.Session.Table(unquote(word)))
		case part.Language == syntax.SQL && i > 0 && strings.HasPrefix(part.Text[spans[i-1].End:], ".`"):
			frames = append(frames, c.Session.Table(part.Text[spans[i-1].Start:span.End]))
		}
	}
	return frames
}

func (c *completion) addPaths() {
	folder, name := filepath.Split(c.prefix)
	entries, _ := os.ReadDir(folder + ".") // what has been typed may be no folder
	var paths []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name) && (name != "" || !strings.HasPrefix(entry.Name(), ".")) && len(paths) < 1000 {
			paths = append(paths, folder+entry.Name())
			if entry.IsDir() {
				paths[len(paths)-1] += "/"
			}
		}
	}
	c.add("paths", paths)
}
