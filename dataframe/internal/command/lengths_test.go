package command_test

import (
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
