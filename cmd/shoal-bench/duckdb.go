package main

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"
)

// runDuckDB writes the script's last result as CSV, with a header.
func runDuckDB(script io.Reader, out io.Writer) error {
	text, err := io.ReadAll(script)
	if err != nil {
		return err
	}
	records, err := query(string(text))
	if err != nil {
		return err
	}
	return csv.NewWriter(out).WriteAll(records)
}

// askDuckDB runs a script in another process. This one stays small, as a child's peak memory is never less than its parent's.
func askDuckDB(script string) ([][]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.Command(self, "-duckdb")
	process.Stdin, process.Stderr = strings.NewReader(script), os.Stderr
	output, err := process.Output()
	if err != nil {
		return nil, err
	}
	return csv.NewReader(bytes.NewReader(output)).ReadAll()
}

func query(script string) (records [][]string, err error) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.Query(script)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	header, err := rows.Columns()
	for records = append(records, header); err == nil && rows.Next(); {
		record := make([]string, len(header))
		targets := make([]any, len(header))
		for i := range targets {
			targets[i] = cell{&record[i]}
		}
		err, records = rows.Scan(targets...), append(records, record)
	}
	if err != nil {
		return nil, err
	}
	return records, rows.Err()
}

// cell formats a value as Shoal's CSV does.
type cell struct{ text *string }

func (c cell) Scan(value any) error {
	switch value := value.(type) {
	case nil:
	case time.Time:
		*c.text = value.Format(time.DateOnly)
	default:
		*c.text = fmt.Sprint(value)
	}
	return nil
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
