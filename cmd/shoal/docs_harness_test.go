//go:build unix

package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

var (
	checkout, _ = filepath.Abs("../..")
	fenced      = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	// checkoutCommand is a line that works on the source, and is left to TestManualsCheckoutCommands.
	checkoutCommand = regexp.MustCompile(`(?m)^go (?:test|run|generate|install \.)[^#\n]*`)
)

// A chapter is a page of the manual: README.md or a file in docs.
type chapter struct {
	name, path string
	prose      string // all but the blocks
	blocks     []block
}

// A block is a fenced snippet. One of the kind "text" is the output of the one before, with … for any text.
type block struct{ id, kind, text, output string }

func readText(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func readManual(t *testing.T) (pages []chapter) {
	paths, err := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	check(t, err)
	for _, path := range append(paths, filepath.Join(checkout, "README.md")) {
		text := readText(t, path)
		p := chapter{name: filepath.Base(path), path: path, prose: fenced.ReplaceAllString(text, "")}
		if stray := regexp.MustCompile("```|~~~|\n\n(    |\t).*").FindString(p.prose); stray != "" {
			t.Fatalf("%s has a block that is not fenced at the margin: %q", p.name, stray)
		}
		for i, found := range fenced.FindAllStringSubmatch(text, -1) {
			if last := len(p.blocks) - 1; found[1] == "text" && last >= 0 && p.blocks[last].output == "" {
				p.blocks[last].output = found[2]
			} else {
				p.blocks = append(p.blocks, block{id: fmt.Sprint("Page", len(pages), "Block", i), kind: found[1], text: found[2]})
			}
		}
		pages = append(pages, p)
	}
	return pages
}

// spans lists the code in the page's prose.
func (p chapter) spans() (all []string) {
	for _, found := range regexp.MustCompile("``.+?``|`([^`\\s][^`]*)`").FindAllStringSubmatch(p.prose, -1) {
		if found[1] != "" {
			all = append(all, found[1])
		}
	}
	return all
}

// A desk is where a reader follows a page: a copy of examples/data, a home, and shoal on the PATH.
type desk struct {
	bin string
	env []string
	// kinds gives, for each kind of block, the shell script that carries it out.
	kinds map[string]func(block) string
}

func newDesk(t *testing.T, snippets string) *desk {
	program, err := os.Executable()
	check(t, err)
	t.Chdir(t.TempDir())
	check(t, os.CopyFS(".", os.DirFS(filepath.Join(checkout, "examples", "data"))))
	home := t.TempDir()
	check(t, os.Symlink(program, filepath.Join(home, "shoal")))
	feed := func(command, text string) string { return command + " <<'END'\n" + text + "END" }
	return &desk{
		bin: home,
		env: []string{asProgram + "=1", "HOME=" + home, "PATH=" + home + ":" + os.Getenv("PATH"), "AWS_EC2_METADATA_DISABLED=true"},
		kinds: map[string]func(block) string{
			"sh":          func(b block) string { return checkoutCommand.ReplaceAllString(b.text, "") },
			"go":          func(b block) string { return fmt.Sprintf("'%s' -test.run '^Test%s$' | sed /^PASS$/d", snippets, b.id) },
			"diagram":     func(block) string { return "" },
			"go notebook": func(b block) string { return feed("shoal", b.text) },
			"sql": func(b block) string {
				if name := regexp.MustCompile(`^-- (\w+\.sql)\n`).FindStringSubmatch(b.text); name != nil {
					return feed("cat >"+name[1], b.text)
				}
				return feed("shoal sql -f -", b.text)
			},
		},
	}
}

func (d *desk) follow(t *testing.T, p chapter) {
	for _, b := range p.blocks {
		script, known := d.kinds[b.kind]
		if !known {
			t.Fatalf("nothing runs a block of the kind %q:\n%s", b.kind, b.text)
		}
		got := d.shell(t, script(b))
		if want := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(b.output), "…",
			".*") + "$"; b.output != "" && !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s\nprints\n%s\nand not\n%s", b.text, got, b.output)
		}
	}
}

// shell gives a script's standard output. What the script leaves running ends with the test.
func (d *desk) shell(t *testing.T, script string) string {
	t.Helper()
	streams := t.TempDir() // files, since a job in the background would hold a pipe open
	bash := exec.Command("bash", "-eo", "pipefail", "-c", "exec >\"$0/out\" 2>\"$0/err\"\n"+script, streams)
	bash.Env, bash.SysProcAttr = d.env, &syscall.SysProcAttr{Setpgid: true}
	check(t, bash.Start())
	err := bash.Wait()
	if group := -bash.Process.Pid; syscall.Kill(group, 0) == nil {
		t.Cleanup(func() { _ = syscall.Kill(group, syscall.SIGKILL) })
	}
	if err != nil {
		t.Fatalf("%s\n%v\n%s%s", script, err, readText(t, streams+"/out"), readText(t, streams+"/err"))
	}
	return readText(t, streams+"/out")
}

// compileSnippets builds one program, to link only once, with a test for each block of Go.
func compileSnippets(t *testing.T, pages []chapter) string {
	dir := t.TempDir()
	program := filepath.Join(dir, "snippets")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", program)
	for _, p := range pages {
		for _, b := range p.blocks {
			if b.kind == "go" {
				file := filepath.Join(dir, b.id+"_test.go")
				check(t, os.WriteFile(file, []byte(snippetAsTest(t, b)), 0o600))
				build.Args = append(build.Args, file)
			}
		}
	}
	build.Dir = checkout
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

// snippetAsTest adds what docs/dataframe.md says that snippets leave out.
func snippetAsTest(t *testing.T, b block) string {
	test := "func Test" + b.id + "(t *testing.T) {"
	if strings.HasPrefix(b.text, "package main\n") {
		return strings.NewReplacer("package main\n", "package main; import \"testing\"\n", "func main() {", test).Replace(b.text)
	}
	importLine := regexp.MustCompile(`(?m)^import .*\n`)
	body := "ctx := t.Context(); s, err := dataframe.Open(ctx); if err != nil { t.Fatal(err) }; defer s.Close(); {\n" +
		checkErrors(t, importLine.ReplaceAllString(b.text, "")) + "}}"
	imports := strings.Join(importLine.FindAllString(b.text, -1), "")
	const library = "github.com/shoal-engine/shoal/dataframe"
	for name, path := range map[string]string{
		"errors": "errors", "fmt": "fmt", "os": "os", "sql": "database/sql", "strings": "strings", "time": "time",
		"dataframe": library, "fn": library + "/functions", "dataframetest": library + "/dataframetest",
	} {
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(body) {
			imports += fmt.Sprintf("import %s %q\n", name, path)
		}
	}
	return "package main\nimport \"testing\"\n" + imports + test + body
}

// checkErrors puts a check after each statement that assigns err.
func checkErrors(t *testing.T, statements string) string {
	const start = "func(){"
	function, err := parser.ParseExprFrom(token.NewFileSet(), "", start+statements+"}", 0)
	if err != nil {
		t.Fatalf("%s%v", statements, err)
	}
	for _, statement := range slices.Backward(function.(*ast.FuncLit).Body.List) {
		if assign, ok := statement.(*ast.AssignStmt); ok && fmt.Sprint(assign.Lhs[len(assign.Lhs)-1]) == "err" {
			end := int(statement.End()-function.Pos()) - len(start)
			statements = statements[:end] + "; if err != nil { t.Fatal(err) }" + statements[end:]
		}
	}
	return statements
}
