package command_test

import (
	"os"
	"strings"
	"testing"
)

// newSource is a warehouse whose table t has the ids 0 to 5 in version 0, and 0, 2, 3, 4 and 5 in version 2.
func newSource(t *testing.T, properties string) lake {
	return newWarehouse(t, "CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES ('owner' = 'sales'"+properties+") "+
		"AS SELECT id, element_at(array('a b/c%+', NULL), CAST(id % 2 + 1 AS INT)) AS p FROM range(6)",
		"ALTER TABLE t ADD CONSTRAINT small CHECK (id < 100)", "DELETE FROM t WHERE id = 1")
}

// cloneSources are more properties for newSource.
var cloneSources = []string{
	"",
	", 'delta.columnMapping.mode' = 'name', 'delta.enableInCommitTimestamps' = 'true', 'delta.checkpointPolicy' = 'v2'",
	", 'delta.enableDeletionVectors' = 'true', 'delta.enableRowTracking' = 'true', 'delta.enableChangeDataFeed' = 'true'",
}

func TestAShallowCloneGoesItsOwnWay(t *testing.T) {
	for _, properties := range cloneSources {
		l := newSource(t, properties)
		l.exec("CREATE TABLE c SHALLOW CLONE t TBLPROPERTIES ('stage' = 'test')")
		l.want("SELECT id FROM c WHERE p = 'a b/c%+' OR p IS NULL ORDER BY id", "0 2 3 4 5")
		clone := must(l.session.DeltaByName("c").Snapshot(t.Context()))(t)
		source := must(l.session.DeltaByName("t").Snapshot(t.Context()))(t)
		if clone.Version != 0 || clone.Metadata.ID == source.Metadata.ID ||
			clone.Property("owner")+clone.Property("stage") != "salestest" ||
			!strings.HasPrefix(clone.Files[0].Path, "file:///") {
			t.Errorf("the clone is %+v with %+v", clone.Metadata, clone.Files[0])
		}
		l.refuses("INSERT INTO c VALUES (100, 'x')", violation)
		l.exec("UPDATE c SET id = 9 WHERE id = 3", "OPTIMIZE c", "DELETE FROM c WHERE id = 0", "VACUUM c RETAIN 0 HOURS")
		l.want("SELECT id FROM c ORDER BY id", "2 4 5 9")
		l.exec("CREATE OR REPLACE TABLE c SHALLOW CLONE t",
			"CREATE OR REPLACE TABLE c SHALLOW CLONE t", "CREATE TABLE IF NOT EXISTS c CLONE t@v0")
		l.want("SELECT id FROM c ORDER BY id", "0 2 3 4 5")
		l.exec("DROP TABLE c")
		l.want("SELECT id FROM t ORDER BY id", "0 2 3 4 5")
	}
}

func TestADeepCloneOutlivesItsSource(t *testing.T) {
	for _, properties := range cloneSources {
		l := newSource(t, properties)
		l.exec("CREATE TABLE s SHALLOW CLONE t", "CREATE TABLE c DEEP CLONE s", "CREATE TABLE early CLONE t VERSION AS OF 0",
			"DROP TABLE t", "VACUUM c RETAIN 0 HOURS")
		l.want("SELECT id, p IS NULL FROM c ORDER BY id", "0,false 2,false 3,true 4,false 5,true")
		l.exec("CREATE OR REPLACE TABLE c DEEP CLONE early")
		l.want("SELECT (SELECT sum(id) FROM c), (SELECT sum(id) FROM c@v0)", "15,14")
	}
}

func TestFaultyClonesAreRefused(t *testing.T) {
	l := newSource(t, "")
	l.exec("CREATE TABLE plain USING parquet AS SELECT 1 AS id")
	l.refuses("CREATE OR REPLACE TABLE t SHALLOW CLONE t", "DELTA_CLONE_AMBIGUOUS_TARGET")
	l.refuses("CREATE TABLE plain CLONE t", "TABLE_OR_VIEW_ALREADY_EXISTS")
	l.refuses("CREATE TABLE c CLONE t LOCATION '{dir}/plain'", "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION")
	l.refuses("CREATE TABLE c CLONE plain", "UNSUPPORTED_FEATURE")
	l.refuses("CREATE TABLE c USING parquet CLONE t", "UNSUPPORTED_FEATURE")
	l.refuses("CREATE TABLE c (id INT) CLONE t", "INVALID_SQL_SYNTAX")
	l.refuses("CREATE TABLE c CLONE t TBLPROPERTIES ('delta.columnMapping.mode' = 'name')", "DELTA_UNSUPPORTED_COLUMN_MAPPING")
	source := must(l.session.DeltaByName("t").Snapshot(t.Context()))(t)
	check(t, os.Truncate(source.Table.Locate(source.Files[0].Path), 10))
	l.refuses("CREATE TABLE c CLONE t", "FAILED_READ_FILE")
}

func TestVersionSuffixesAndHistoryAsASubquery(t *testing.T) {
	l := newSource(t, "")
	l.want("SELECT count(*) FROM t@v0 a JOIN delta.`{dir}/t@v2` b USING (id)", "5")
	at := l.rows("SELECT date_format(timestamp, 'yyyyMMddHHmmssSSS') FROM (DESCRIBE HISTORY t) WHERE version = 1")
	l.want("SELECT count(*) FROM t@"+at, "6")
	l.want("SELECT h.version, operationMetrics['numDeletedRows'] FROM (DESC HISTORY t LIMIT 1) h", "2,1")
	l.want("WITH h AS (DESCRIBE HISTORY '{dir}/t') SELECT max(version) FROM h", "2")
	if count := must(l.session.Read().Table("t@v0").Count(t.Context()))(t); count != 6 {
		t.Errorf("version 0 has %d rows", count)
	}
	l.refuses("SELECT * FROM t@yesterday", "PARSE_SYNTAX_ERROR")
	l.refuses("SELECT * FROM t@v9", "DELTA_VERSION_NOT_FOUND")
	l.exec("CREATE TABLE delta.`{dir}/t@v0` AS SELECT 7 AS id")
	l.want("SELECT id FROM delta.`{dir}/t@v0`", "7")
}

func TestKeysAreRecordedAndNotEnforced(t *testing.T) {
	l := newWarehouse(t, `CREATE TABLE t (id INT PRIMARY KEY, primary INT, buyer INT REFERENCES people, a INT,
		CONSTRAINT Item FOREIGN KEY (A, buyer) REFERENCES shop.items (x, y) NOT ENFORCED RELY) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')`,
		"INSERT INTO t VALUES (1, 1, 1, NULL), (1, 1, 1, NULL)", "ALTER TABLE t RENAME COLUMN a TO b")
	wantKey := func(name, want string) {
		t.Helper()
		if got := must(l.session.DeltaByName("t").Snapshot(t.Context()))(t).Property("shoal.key." + name); got != want {
			t.Errorf("the key %s is %q, want %q", name, got, want)
		}
	}
	wantKey("pk", "PRIMARY KEY (`id`)")
	wantKey("buyer_fk", "FOREIGN KEY (`buyer`) REFERENCES `people`")
	wantKey("item", "FOREIGN KEY (`b`, `buyer`) REFERENCES `shop`.`items` (`x`, `y`)")
	l.refuses("INSERT INTO t VALUES (NULL, 1, 1, 1)", "DELTA_NOT_NULL")
	l.refuses("ALTER TABLE t DROP COLUMN b", "DELTA_UNSUPPORTED_DROP_COLUMN")
	l.refuses("ALTER TABLE t ALTER COLUMN id DROP NOT NULL", "DELTA_UNSUPPORTED_NULLABILITY_CHANGE")
	l.refuses("ALTER TABLE t ADD PRIMARY KEY (buyer)", "MULTIPLE_PRIMARY_KEYS")
	l.refuses("ALTER TABLE t ADD CONSTRAINT item CHECK (key > 0)", "DELTA_CONSTRAINT_ALREADY_EXISTS")
	l.exec("ALTER TABLE t DROP PRIMARY KEY", "ALTER TABLE t DROP PRIMARY KEY IF EXISTS", "ALTER TABLE t DROP CONSTRAINT ITEM")
	l.refuses("ALTER TABLE t ADD PRIMARY KEY (b)", "DELTA_NOT_NULL")
	l.refuses("ALTER TABLE t ADD PRIMARY KEY (nothing)", "UNRESOLVED_COLUMN")
	l.exec("ALTER TABLE t ADD CONSTRAINT both PRIMARY KEY (id, buyer)")
	wantKey("item", "")
	wantKey("both", "PRIMARY KEY (`id`, `buyer`)")
}
