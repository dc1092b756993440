//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// interopPages need servers or long builds, and are followed by TestManualWithServers.
var interopPages = []string{"cluster.md", "connect.md", "databases.md", "install.md", "serve.md", "storage.md"}

// needsPySpark is the kind of a block on any other page that TestThePySparkExample follows.
const needsPySpark = "sh pyspark"

func TestManual(t *testing.T) {
	pages := slices.DeleteFunc(readManual(t), func(p chapter) bool { return slices.Contains(interopPages, p.name) })
	snippets := compileSnippets(t, pages)
	for _, p := range pages {
		t.Run(p.name, func(t *testing.T) {
			p.blocks = slices.DeleteFunc(p.blocks, func(b block) bool { return b.kind == needsPySpark })
			newDesk(t, snippets).follow(t, p)
			switch p.name {
			case "pipelines.md":
				wantRows(t, "SELECT day, revenue FROM delta.`lake/revenue` ORDER BY 1",
					"day,revenue 2024-01-13,19.75 2024-01-14,40.0 2024-01-31,3.0 2024-02-01,25.75")
				wantRows(t, "SELECT sum(cents) AS cents FROM delta.`lake/orders`", "cents 8850")
				wantRows(t, "SELECT * FROM delta.`lake/events` ORDER BY 1", "id,zip,amount 1,12345,5.00 2,01234,0.25")
			case "tutorial.md":
				wantRows(t, "SELECT count(DISTINCT input_file_name()) AS files, sum(amount) AS total FROM shop.orders", "files,total 1,68.50")
			case "delta.md":
				wantRows(t, "SELECT sum(amount) AS paid FROM delta.`lake/payments`", "paid 325")
				wantRows(t, "SELECT sum(amount) AS amount, count(status) AS n FROM orders", "amount,n 88.50,6")
			}
		})
	}
}

func TestManualNamesRealCommandsAndFlags(t *testing.T) {
	root := rootCommand(new(app))
	root.InitDefaultCompletionCmd()
	all := root.Commands()
	for _, cmd := range root.Commands() {
		all = slices.Concat(all, cmd.Commands())
	}
	for _, p := range readManual(t) {
		for _, span := range p.spans() {
			words, candidates := strings.Fields(span), all
			if words[0] == "shoal" && len(words) > 1 && words[1] != "COMMAND" {
				cmd, _, err := root.Find(words[1:])
				if err != nil {
					t.Errorf("%s: %s: %v", p.name, span, err)
				}
				candidates = []*cobra.Command{cmd}
			} else if !strings.HasPrefix(span, "--") {
				continue
			}
			for _, flag := range regexp.MustCompile(`--([a-z-]+)`).FindAllStringSubmatch(span, -1) {
				if !slices.ContainsFunc(candidates, func(cmd *cobra.Command) bool { return cmd.Flag(flag[1]) != nil }) {
					t.Errorf("%s: %s: there is no %s", p.name, span, flag[0])
				}
			}
		}
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	for _, p := range readManual(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(p.prose, -1) {
			target := p.path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(p.path), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", p.name, err)
			} else if link[2] != "" && !slices.Contains(anchors(readText(t, target)), link[2]) {
				t.Errorf("%s: %s has no heading #%s", p.name, target, link[2])
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(strings.ToLower(text), -1) {
		all = append(all, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(heading[1], ""), " ", "-"))
	}
	return all
}

func TestManualListsTheRealFolders(t *testing.T) {
	text := readText(t, filepath.Join(checkout, "docs", "architecture.md"))
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z/]+/)` \\|[^|]*(.*)").FindAllStringSubmatch(text, -1) {
		entries, err := os.ReadDir(filepath.Join(checkout, row[1]))
		check(t, err)
		var present []string
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() &&
				!slices.Contains([]string{"internal", "testdata", "warehouse"}, name) && name[0] != '.' {
				present = append(present, name)
			}
		}
		if listed := slices.Sorted(slices.Values(chapter{prose: row[2]}.spans())); !slices.Equal(listed, present) {
			t.Errorf("docs/architecture.md says that %s has %v, and it has %v", row[1], listed, present)
		}
	}
}
