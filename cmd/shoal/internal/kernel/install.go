package kernel

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
)

// Install tells Jupyter to start the kernel with a command, to which it adds the connection file.
// It installs for the user, or under the prefix of an environment, and returns the folder.
func Install(command []string, prefix string) (string, error) {
	data := filepath.Join(prefix, "share", "jupyter")
	if prefix == "" {
		var err error
		if data, err = userData(); err != nil {
			return "", err
		}
	}
	folder := filepath.Join(data, "kernels", ipynb.KernelName)
	spec := fields{
		"argv": append(command, "{connection_file}"), "display_name": ipynb.DisplayName, "language": "go", "interrupt_mode": "message",
	}
	if err := writeFile(filepath.Join(folder, "kernel.json"), indented(spec)+"\n"); err != nil {
		return "", err
	}
	return folder, installHighlighting(filepath.Join(data, "labextensions", extensionName))
}

// extensionName is also in highlight.js.
const extensionName = "shoal-highlight"

//go:embed highlight.js
var highlightScript string

// installHighlighting writes a prebuilt extension for JupyterLab 4, which by itself colours all the cells of a notebook
// as one language.
func installHighlighting(folder string) error {
	words := indented(map[string][]string{"statement": syntax.StatementKeywords(), "sql": syntax.Keywords()})
	script := strings.Replace(highlightScript, "{ statement: [], sql: [] }", words, 1)
	// Browsers cache an extension's files for good, so the name changes with the contents.
	entry := fmt.Sprintf("static/remoteEntry.%.8x.js", sha256.Sum256([]byte(script)))
	manifest := fields{
		"name": extensionName, "version": "1.0.0", "description": "Colours the SQL and Go cells of Shoal's kernel",
		"dependencies": fields{"@jupyterlab/codemirror": "^4.0.0"},
		"jupyterlab":   fields{"extension": true, "_build": fields{"load": entry, "extension": "./extension"}},
	}
	if err := writeFile(filepath.Join(folder, entry), script); err != nil {
		return err
	}
	return writeFile(filepath.Join(folder, "package.json"), indented(manifest)+"\n")
}

func indented[Value any](object map[string]Value) string {
	text, _ := json.MarshalIndent(object, "", " ") // Text and lists always encode.
	return string(text)
}

func writeFile(path, contents string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(contents), 0o644)
}

// userData is what jupyter --data-dir prints.
func userData() (string, error) {
	if folder := os.Getenv("JUPYTER_DATA_DIR"); folder != "" {
		return folder, nil
	}
	home, err := os.UserHomeDir()
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), err
	case "windows":
		return filepath.Join(os.Getenv("APPDATA"), "jupyter"), nil
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}
