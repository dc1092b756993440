package kernel

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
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
	spec, err := json.MarshalIndent(fields{
		"argv": append(command, "{connection_file}"), "display_name": ipynb.DisplayName, "language": "go", "interrupt_mode": "message",
	}, "", " ")
	if err == nil {
		err = os.MkdirAll(folder, 0o755)
	}
	if err != nil {
		return "", err
	}
	return folder, os.WriteFile(filepath.Join(folder, "kernel.json"), append(spec, '\n'), 0o644)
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
