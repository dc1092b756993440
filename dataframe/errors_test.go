package dataframe_test

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

func TestErrorsIsTellsTheKindsApart(t *testing.T) {
	t.Chdir(t.TempDir())
	s := dataframetest.Session(t)
	exec(t, s, "CREATE TABLE t (n INT NOT NULL) USING delta", "ALTER TABLE t ADD CONSTRAINT small CHECK (n < 10)")
	kinds := map[string][]error{
		"FROM 'absent.csv'":                   {dataframe.ErrPathNotFound, fs.ErrNotExist},
		"FROM 'absent'":                       {dataframe.ErrPathNotFound, fs.ErrNotExist},
		"FROM absent":                         {dataframe.ErrTableNotFound, fs.ErrNotExist},
		"FROM delta.`absent`":                 {dataframe.ErrTableNotFound, fs.ErrNotExist},
		"DELETE FROM absent":                  {dataframe.ErrTableNotFound, fs.ErrNotExist},
		"USE absent":                          {dataframe.ErrSchemaNotFound, fs.ErrNotExist},
		"SELECT absent(1)":                    {dataframe.ErrFunctionNotFound},
		"SELECT absent FROM t":                {dataframe.ErrColumnNotFound},
		"FROM t VERSION AS OF 9":              {dataframe.ErrVersionNotFound},
		"CREATE TABLE t (n INT)":              {dataframe.ErrAlreadyExists, fs.ErrExist},
		"SELEC 1":                             {dataframe.ErrSyntax},
		"SELECT array(1) + 1":                 {dataframe.ErrTypeMismatch},
		"SELECT 'a' COLLATE UNICODE":          {dataframe.ErrUnsupported},
		"SELECT 1 / id FROM range(1)":         {dataframe.ErrDivideByZero},
		"SELECT tinyint(id) FROM range(1000)": {dataframe.ErrOverflow},
		"SELECT int('x' || id) FROM range(1)": {dataframe.ErrMalformedValue},
		"INSERT INTO t VALUES (11)":           {dataframe.ErrConstraint},
		"INSERT INTO t VALUES (nullif(1, 1))": {dataframe.ErrConstraint},
	}
	for statement, wanted := range kinds {
		_, err := s.Exec(t.Context(), statement)
		for _, targets := range kinds {
			for _, target := range targets {
				if got := errors.Is(err, target); got != slices.Contains(wanted, target) {
					t.Errorf("%s: errors.Is(%v, %q) is %v", statement, err, target, got)
				}
			}
		}
	}

	_, readErr := s.Read().Parquet("absent").Count(t.Context())
	_, optimizeErr := s.DeltaAt("absent").History(t.Context(), 1)
	_, locateErr := s.Locate(t.Context(), "absent/folder")
	for _, err := range []error{readErr, optimizeErr, locateErr} {
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v is not fs.ErrNotExist", err)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Range(1).Count(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	s.Close()
	if _, err := s.Range(1).Count(t.Context()); !errors.Is(err, dataframe.ErrSessionClosed) {
		t.Errorf("got %v", err)
	}
}

func TestErrorsIsTellsAConflictFromAnUnknownOutcome(t *testing.T) {
	usual := store.Default
	defer func() { store.Default = usual }()
	for _, format := range []string{"delta", "parquet"} {
		store.Default = usual
		rival, dir := dataframetest.Session(t), filepath.ToSlash(t.TempDir())
		appendRow := func(s *dataframe.Session) error {
			_, err := s.Range(1).Write().Format(format).Mode(dataframe.Append).Save(t.Context(), dir)
			return err
		}
		if err := appendRow(rival); err != nil {
			t.Fatal(err)
		}

		// The rival appends while the overwrite computes its rows.
		s := dataframetest.Session(t)
		interfere := dataframe.Func("interfere", func(id int64) (int64, error) { return id, appendRow(rival) })
		rows := s.Read().Format(format).Load(dir).Limit(1).Select(interfere.Call("id").As("id"))
		_, err := rows.Write().Format(format).Mode(dataframe.Overwrite).Save(t.Context(), dir)
		if !errors.Is(err, dataframe.ErrConflict) || errors.Is(err, dataframe.ErrCommitUnknown) {
			t.Errorf("%s, after a rival's append: %v", format, err)
		}

		// Storage goes down for good as the commit is written.
		var isDown atomic.Bool
		store.Default = &storetest.Faulty{Store: usual, Before: func(c storetest.Call) error {
			if c.Op == "Commit" && !strings.HasSuffix(c.Path, ".parquet") {
				isDown.Store(true)
			}
			if isDown.Load() {
				return storetest.ErrInjected
			}
			return nil
		}}
		err = appendRow(dataframetest.Session(t))
		if !errors.Is(err, dataframe.ErrCommitUnknown) || errors.Is(err, dataframe.ErrConflict) {
			t.Errorf("%s, after an outage: %v", format, err)
		}
	}
}

func TestErrorsAsFindsAnErrorWhereverItComesFrom(t *testing.T) {
	s := dataframetest.Session(t)
	wantError(t, s.Set("absent.setting", "1"), "SQL_CONF_NOT_FOUND")
	_, err := s.Statement(t.Context(), "SELEC 1")
	wantError(t, err, "PARSE_SYNTAX_ERROR")
	if !errors.Is(err, dataframe.ErrSyntax) {
		t.Errorf("%v is not ErrSyntax", err)
	}
}
