package tabletest

import (
	"fmt"
	"strings"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

// tableTests are for every format.
var tableTests = map[string]func(*fixture){
	"Definition":                   definition,
	"ManagedTable":                 managedTable,
	"AdoptsATable":                 adoptsATable,
	"SaveModes":                    saveModes,
	"OverwritesItsOwnInput":        overwritesItsOwnInput,
	"OverwritesPartitions":         overwritesPartitions,
	"AFailedWriteChangesNothing":   aFailedWriteChangesNothing,
	"DefaultsAndLengths":           defaultsAndLengths,
	"ScansCarryTheTablesIdentity":  scansCarryTheTablesIdentity,
	"AStatementSeesOneVersion":     aStatementSeesOneVersion,
	"FiltersChangeOnlyTheRowsRead": filtersChangeOnlyTheRowsRead,
}

func definition(f *fixture) {
	missing, err := f.open(f.begin(session.Options{})).Definition()
	if missing != nil || err != nil {
		f.Fatalf("got the definition %v and the error %v where there is no table", missing, err)
	}
	f.create("id bigint, note string, day string", "PARTITIONED BY (day)")
	f.exec("INSERT INTO t VALUES (1, 'a', 'mon')")
	opened := f.open(f.begin(session.Options{}))
	found, err := opened.Definition()
	f.check(err)
	if got := fmt.Sprint(found.Columns.Schema().Names(), found.PartitionBy); got != "[id note day] [day]" {
		f.Errorf("got the columns and partition columns %s", got)
	}
	if _, isTransactional := opened.(table.Transactional); isTransactional != table.IsTransactional(f.format) {
		f.Error("the format and its tables disagree about being transactional")
	}
}

func managedTable(f *fixture) {
	f.exec("CREATE TABLE m USING {format} AS SELECT id FROM range(3)", "INSERT INTO m VALUES (7)")
	f.want("SELECT * FROM m", "0 1 2 7")
	f.refuses("CREATE TABLE m USING {format} AS SELECT 1 AS id", "TABLE_OR_VIEW_ALREADY_EXISTS")
	f.exec("CREATE OR REPLACE TABLE m AS SELECT 'x' AS a, 2 AS b")
	f.want("SELECT a, b FROM m", "x,2")
	f.exec("TRUNCATE TABLE m")
	f.want("SELECT count(*) FROM m", "0")
	f.exec("DROP TABLE m")
	f.refuses("SELECT * FROM m", "TABLE_OR_VIEW_NOT_FOUND")
}

func adoptsATable(f *fixture) {
	f.exec("CREATE TABLE {path} AS SELECT id FROM range(2)", "CREATE TABLE adopted USING {format} LOCATION '{location}'")
	f.want("SELECT id FROM adopted", "0 1")
	f.exec("DROP TABLE adopted")
	f.want("SELECT id FROM {path}", "0 1")
}

func saveModes(f *fixture) {
	save := func(mode dataframe.SaveMode, id int64) error {
		_, err := f.session.Range(id, id+1).Write().Format(f.format).Mode(mode).Save(f.Context(), f.location)
		return err
	}
	f.check(save(dataframe.ErrorIfExists, 1))
	if err := save(dataframe.ErrorIfExists, 2); !fault.HasClass(err, "PATH_ALREADY_EXISTS") {
		f.Errorf("got %v, want PATH_ALREADY_EXISTS", err)
	}
	f.check(save(dataframe.Ignore, 3))
	f.check(save(dataframe.Append, 4))
	f.want("SELECT * FROM {path}", "1 4")
	f.check(save(dataframe.Overwrite, 5))
	f.want("SELECT * FROM {path}", "5")
}

func overwritesItsOwnInput(f *fixture) {
	f.create("id bigint", "")
	f.exec("INSERT INTO t VALUES (1), (2)", "INSERT OVERWRITE t SELECT id + 2 FROM t")
	f.want("SELECT * FROM t", "3 4")
}

func overwritesPartitions(f *fixture) {
	f.create("id bigint, day string", "PARTITIONED BY (day)")
	f.exec("INSERT INTO t VALUES (1, 'mon'), (2, 'tue'), (3, 'wed')", "INSERT OVERWRITE t PARTITION (day = 'mon') VALUES (4)")
	f.want("SELECT * FROM t", "2,tue 3,wed 4,mon")
	f.exec("SET spark.sql.sources.partitionOverwriteMode = dynamic", "INSERT OVERWRITE t VALUES (5, 'tue'), (6, 'thu')")
	f.want("SELECT * FROM t", "3,wed 4,mon 5,tue 6,thu")
	f.want("SHOW PARTITIONS t", "day=mon day=thu day=tue day=wed")
}

func aFailedWriteChangesNothing(f *fixture) {
	f.create("id bigint", "")
	f.exec("INSERT INTO t VALUES (1)")
	for _, verb := range []string{"INTO", "OVERWRITE"} {
		f.refuses("INSERT "+verb+" t SELECT 1 div (id - 9999) FROM range(10000)", "DIVIDE_BY_ZERO")
	}
	f.want("SELECT * FROM t", "1")
}

func defaultsAndLengths(f *fixture) {
	f.create("id bigint, code varchar(3) DEFAULT 'new'", "")
	f.exec("INSERT INTO t (id) VALUES (1)", "INSERT INTO t VALUES (2, DEFAULT), (3, 'old')")
	f.refuses("INSERT INTO t VALUES (4, 'long')", "EXCEED_LIMIT_LENGTH")
	f.want("SELECT * FROM t", "1,new 2,new 3,old")
}

func scansCarryTheTablesIdentity(f *fixture) {
	f.create("id bigint", "")
	f.exec("INSERT INTO t VALUES (1)")
	identities := map[table.ID]bool{}
	for _, path := range []string{f.location, f.location + "/", f.location + "/../t"} {
		scan, err := f.begin(session.Options{}).Scan(&logical.Read{Format: strings.ToUpper(f.format), Paths: []string{path}})
		f.check(err)
		identities[scan.Op.(*logical.Files).Table] = true
	}
	if len(identities) != 1 || identities[table.ID{}] {
		f.Errorf("got the identities %v for one table", identities)
	}
}

func aStatementSeesOneVersion(f *fixture) {
	f.create("id bigint", "")
	f.exec("INSERT INTO t VALUES (1)")
	st := f.begin(session.Options{})
	st.Exact = true
	f.plan(st, "SELECT * FROM {path}")
	f.exec("INSERT INTO t VALUES (2)")
	report, err := query.Run(st, f.plan(st, "SELECT * FROM {path}"), nil)
	f.check(err)
	if report.Rows != 1 {
		f.Errorf("a statement that began with one row sees %d", report.Rows)
	}
}

func filtersChangeOnlyTheRowsRead(f *fixture) {
	f.create("id bigint, day string", "PARTITIONED BY (day)")
	f.exec("INSERT INTO t VALUES (1, 'mon'), (2, 'tue')", "INSERT INTO t VALUES (3, 'mon'), (4, NULL)")
	f.want("SELECT id FROM t WHERE day = 'mon' AND id > 1", "3")
	f.want("SELECT id FROM t WHERE day IS NULL OR id = 2", "2 4")
	f.want("SELECT a.id, b.id FROM t a, t b WHERE a.day = 'tue' AND b.day = 'mon'", "2,1 2,3")
	f.want("SELECT id FROM t WHERE id > (SELECT max(id) FROM t WHERE day = 'tue')", "3 4")
}

func refusesWhatNeedsTransactions(f *fixture) {
	f.create("id bigint", "")
	f.exec("INSERT INTO t VALUES (1)")
	for _, statement := range []string{
		"DELETE FROM t",
		"UPDATE t SET id = 2",
		"MERGE INTO t USING range(2) s ON t.id = s.id WHEN MATCHED THEN DELETE",
		"INSERT INTO t REPLACE WHERE id = 2 VALUES (2)",
	} {
		f.refuses(statement, "UNSUPPORTED_FEATURE")
	}
	f.want("SELECT * FROM t", "1")
}
