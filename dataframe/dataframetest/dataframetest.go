// Package dataframetest helps to test code that uses frames.
package dataframetest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

// Now is the time in every test session: noon UTC on 15 January 2024.
var Now = time.Date(2024, time.January, 15, 12, 0, 0, 0, time.UTC)

// Session opens a session with a warehouse of its own and a clock that stands at [Now].
// It is closed when the test ends.
func Session(t testing.TB, options ...dataframe.Option) *dataframe.Session {
	t.Helper()
	isolated := []dataframe.Option{dataframe.Set("warehouse", t.TempDir()), dataframe.Clock(func() time.Time { return Now })}
	s, err := dataframe.Open(t.Context(), append(isolated, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// Equal fails the test unless the frame has the wanted rows, in any order. Rows are read as by
// [dataframe.Collect], and floats are compared to 12 digits, since the order of a sum may change the rest.
func Equal[T any](t testing.TB, got *dataframe.Frame, want []T) {
	t.Helper()
	report(t, unorderedDifference(collect[T](t, got), formatRows(want)))
}

// EqualInOrder is Equal for rows whose order matters.
func EqualInOrder[T any](t testing.TB, got *dataframe.Frame, want []T) {
	t.Helper()
	report(t, orderedDifference(collect[T](t, got), formatRows(want)))
}

// EqualFrames fails the test unless two frames have the same names, types and rows, in any order.
func EqualFrames(t testing.TB, got, want *dataframe.Frame) {
	t.Helper()
	var tables [2]dataframe.Table
	for i, frame := range []*dataframe.Frame{got, want} {
		var err error
		if tables[i], err = frame.CollectTable(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := tables[0].Schema.String(), tables[1].Schema.String(); got != want {
		t.Errorf("the columns differ (-want +got):\n- %s\n+ %s", want, got)
		return
	}
	report(t, unorderedDifference(formatRows(tables[0].Rows), formatRows(tables[1].Rows)))
}

func collect[T any](t testing.TB, frame *dataframe.Frame) []string {
	t.Helper()
	rows, err := dataframe.Collect[T](t.Context(), frame)
	if err != nil {
		t.Fatal(err)
	}
	return formatRows(rows)
}

func formatRows[T any](rows []T) []string {
	formatted := make([]string, len(rows))
	for i, row := range rows {
		formatted[i] = formatValue(reflect.ValueOf(row))
	}
	return formatted
}

func report(t testing.TB, difference []string) {
	t.Helper()
	const shown = 20
	if len(difference) > shown {
		difference = append(difference[:shown], fmt.Sprintf("and %d more", len(difference)-shown))
	}
	if len(difference) > 0 {
		t.Errorf("the rows differ (-want +got):\n%s", strings.Join(difference, "\n"))
	}
}

func unorderedDifference(got, want []string) []string {
	return append(surplus("- ", want, got), surplus("+ ", got, want)...)
}

// surplus lists the rows that others does not match.
func surplus(mark string, rows, others []string) (lines []string) {
	unmatched := map[string]int{}
	for _, row := range others {
		unmatched[row]++
	}
	for _, row := range rows {
		unmatched[row]--
		if unmatched[row] < 0 {
			lines = append(lines, mark+row)
		}
	}
	return lines
}

func orderedDifference(got, want []string) (lines []string) {
	for i := range max(len(got), len(want)) {
		if i < len(got) && i < len(want) && got[i] == want[i] {
			continue
		}
		if i < len(want) {
			lines = append(lines, fmt.Sprintf("- row %d: %s", i+1, want[i]))
		}
		if i < len(got) {
			lines = append(lines, fmt.Sprintf("+ row %d: %s", i+1, got[i]))
		}
	}
	return lines
}
