package dataframe_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

// must(call())(t) is the call's result, or ends the test.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func exec(t testing.TB, s *dataframe.Session, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		must(s.Exec(t.Context(), statement))(t)
	}
}

func writeFile(t testing.TB, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// csvOf is the frame's header and rows, with spaces between the lines.
func csvOf(t testing.TB, f *dataframe.Frame) string {
	t.Helper()
	var out strings.Builder
	must(f.Print(t.Context(), &out, dataframe.PrintOptions{Format: "csv"}))(t)
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", " ")
}

func wantCSV(t testing.TB, f *dataframe.Frame, want string) {
	t.Helper()
	if got := csvOf(t, f); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// wantError checks an error's class, and that its text has the given parts.
func wantError(t testing.TB, err error, class string, parts ...string) {
	t.Helper()
	known, ok := errors.AsType[*dataframe.Error](err)
	if !ok || !strings.HasPrefix(known.Class, class) {
		t.Errorf("got the error %v, want one of class %s", err, class)
		return
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("want %q in the error %v", part, err)
		}
	}
}

func failure(t testing.TB, f *dataframe.Frame) error {
	_, err := f.Run(t.Context())
	return err
}

func thisLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d:", filepath.Base(file), line)
}
