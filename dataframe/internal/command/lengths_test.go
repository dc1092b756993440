package command_test

import (
	"os"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestWritesKeepToDeclaredLengths(t *testing.T) {
	const tooLong = "EXCEED_LIMIT_LENGTH"
	for _, format := range []string{"delta", "parquet"} {
		l := newLake(t, "CREATE TABLE t (v VARCHAR(3), s STRUCT<a: ARRAY<VARCHAR(1)>, n: INT>, m MAP<CHAR(1), VARCHAR(2)>, "+
			"p CHAR(2)) USING "+format+" PARTITIONED BY (p)",
			"INSERT INTO t VALUES ('äöü', struct(array('x  ', NULL), 1), map('k', 'vv '), 'p'), ('a     ', NULL, NULL, NULL)")
		for _, statement := range []string{
			"INSERT INTO t (v) VALUES ('abcd')", "INSERT OVERWRITE t (v) SELECT 1234",
			"INSERT INTO t PARTITION (p = 'abc') (v) VALUES ('')",
			"INSERT INTO t (s) SELECT struct(array('xy'), 1)",
			"INSERT INTO t (m) VALUES (map('kk', ''))", "INSERT INTO t (m) VALUES (map('k', ' vv'))",
		} {
			l.refuses(statement, tooLong)
		}
		l.want("SELECT v || '|', s.a[0] || s.n, m['k'] || '|', s IS NULL FROM t ORDER BY v", "a  |,,,true äöü|,x1,vv|,false")
		l.want("DESCRIBE t", `v,varchar(3), s,"struct<a:array<varchar(1)>,n:int>", m,"map<char(1),varchar(2)>", p,char(2), # Partition Information,"","" # col_name,data_type,comment p,char(2),`)
		l.exec("CREATE TABLE copied USING "+format+" AS SELECT v, m, CAST(array(v) AS ARRAY<VARCHAR(1)>) AS a FROM t",
			"INSERT INTO copied VALUES ('longer', map('longer', ''), array('longer'))")
	}
}

func TestEveryDeltaChangeKeepsToDeclaredLengths(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id INT, v VARCHAR(2))",
		"INSERT INTO {t} VALUES (1, 'ab')", "ALTER TABLE {t} ADD COLUMNS (c CHAR(1))")
	source := t.TempDir()
	put(t, source+"/a.csv", "id,v\n2,abc\n")
	for _, statement := range []string{
		"UPDATE {t} SET v = v || 'c'", "UPDATE {t} SET c = v", "COPY INTO {t} FROM '" + source + "' FILEFORMAT = CSV",
		"MERGE INTO {t} t USING range(3) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (v) VALUES ('abc')",
	} {
		l.refuses(statement, "EXCEED_LIMIT_LENGTH")
	}
	_, err := l.session.SQL("SELECT 'abc' AS v").Write().ReplaceWhere(dataframe.Expr("true")).Format("delta").Save(t.Context(), l.dir)
	wantClass(t, err, "EXCEED_LIMIT_LENGTH")
	l.refuses("ALTER TABLE {t} ALTER COLUMN v TYPE VARCHAR(1)", "DELTA_UNSUPPORTED_TYPE_CHANGE")
	l.exec("ALTER TABLE {t} ALTER COLUMN v TYPE VARCHAR(3)",
		"ALTER TABLE {t} ALTER COLUMN c TYPE STRING", "UPDATE {t} SET v = 'abc', c = 'any length'")
	l.refuses("UPDATE {t} SET v = 'abcd'", "EXCEED_LIMIT_LENGTH")
	l.want("SELECT * FROM {t}", "1,abc,any length")
}

func TestStoredCharsMatchWithoutTheirPadding(t *testing.T) {
	for _, format := range []string{"parquet", "delta"} {
		l := newLake(t)
		if format == "parquet" {
			l.exec("CREATE TABLE parquet.`{dir}` PARTITIONED BY (p) AS SELECT 1 AS id, 'ab' AS c, 'x' AS p",
				"CREATE TABLE t (id INT, c CHAR(4), p CHAR(2)) USING parquet PARTITIONED BY (p) LOCATION '{dir}'")
		} else { // The column is declared again behind the table's back, as an earlier writer would have left it.
			l.exec("CREATE TABLE t (id INT, c VARCHAR(4), p VARCHAR(2)) PARTITIONED BY (p) LOCATION '{dir}'", "INSERT INTO t VALUES (1, 'ab', 'x')")
			log := l.dir + "/_delta_log/00000000000000000000.json"
			put(t, log, strings.ReplaceAll(string(must(os.ReadFile(log))(t)), "varchar(", "char("))
			l = lakeAt(t, l.dir)
			l.exec("CREATE TABLE t LOCATION '{dir}'")
		}
		l.exec("INSERT INTO t VALUES (2, 'ab', 'x'), (3, 'z', 'y')")
		for _, condition := range []string{"c = 'ab'", "c = 'ab  '", "c IN ('ab', 'q')", "c <= 'ab'", "p = 'x'", "p = 'x '", "length(c) = 4 AND id < 3"} {
			l.want("SELECT id FROM t WHERE "+condition+" ORDER BY id", "1 2")
		}
		l.want("SELECT count(DISTINCT c), count(DISTINCT p), count(*) FROM t JOIN t USING (c, p)", "2,2,5")
		if format == "delta" {
			l.want("UPDATE t SET id = id + 10 WHERE c = 'ab'", "2")
		}
		l.exec("INSERT OVERWRITE t PARTITION (p = 'x') VALUES (4, 'new')")
		l.want("SELECT id FROM t ORDER BY id", "3 4")
	}
}

func TestCharsSkipFilesAndMatchInTheChangeFeed(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id INT, c CHAR(4)) "+withProperties(feed),
		"INSERT INTO {t} VALUES (1, 'ab'), (2, NULL)", "INSERT INTO {t} VALUES (3, 'xy')")
	for _, condition := range []string{"c = 'ab'", "c IN ('ab ', 'cd')"} {
		if files := l.filesRead(condition); files != 1 {
			t.Errorf("%s reads %d files", condition, files)
		}
		l.want("SELECT id FROM table_changes_by_path('{dir}', 0) WHERE "+condition, "1")
		l.want("SELECT id, "+condition+" FROM {t} ORDER BY id", "1,true 2, 3,false")
	}
}
