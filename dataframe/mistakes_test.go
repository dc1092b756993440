package dataframe_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestAnUnregisteredFunctionIsNotTakenForABuiltIn(t *testing.T) {
	s := engineSession(t)
	mask := dataframe.Func1("mask", func(text string) string { return strings.Repeat("*", len(text)) })
	masked := s.SQL("SELECT 'Ab1' AS text").Select(mask.Call("text").As("text"))
	wantCSV(t, masked, "text ***")
	wantCSV(t, s.SQL("SELECT mask('Ab1') AS text"), "text Xxn")
}

func TestAppendingAnotherFormatIsRefused(t *testing.T) {
	s, dir := engineSession(t), t.TempDir()
	appending := s.Range(2).Write().Mode(dataframe.Append)
	must(appending.Parquet(t.Context(), dir))(t)
	_, err := appending.CSV(t.Context(), dir)
	wantError(t, err, "CONFLICTING_DIRECTORY_STRUCTURES", ".parquet")
	wantCSV(t, s.Read().Parquet(dir), "id 0 1")
}

func TestAScanReportsRowGroupsHoweverItSplitsThem(t *testing.T) {
	s, dir := engineSession(t, "write.target_file_size=1MB"), t.TempDir()
	must(s.SQL("SELECT id, md5(string(id)) AS text FROM range(20000)").Write().Parquet(t.Context(), dir))(t)
	scan := func(condition string) dataframe.ScanReport {
		return must(s.Read().Parquet(dir).Filter(condition).Run(t.Context()))(t).Scans[0]
	}
	if all, none := scan("id >= 0"), scan("id < 0"); all.RowGroups < 2 || all.RowGroups != none.RowGroupsSkipped {
		t.Errorf("read %d row groups, but skipping them all skips %d", all.RowGroups, none.RowGroupsSkipped)
	}
}
