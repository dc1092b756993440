package dataframe_test

import (
	"database/sql"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

func TestSubstitution(t *testing.T) {
	const hostile = `x' OR "y" \ ${day} -- \`
	t.Setenv("SHOAL_DAY", "1999")
	s := dataframetest.Session(t)
	exec(t, s, "SET day=2024", "SET hivevar:quoted='a b'", "SET job.sum = 1 + 2", `SET later=\${day}`)
	args := []any{sql.Named("text", hostile), sql.Named("n", 3)}
	for expression, want := range map[string]string{
		"'${day}-${hivevar:day}'":        "2024-2024",
		"${quoted}":                      "a b",
		"string(${job.sum})":             "3",
		"'${later}'":                     "${day}",
		`'\${day} \\${day}'`:             `${day} \2024`,
		"'a' /* ${none} */ -- ${none}\n": "a",
		":text":                          hostile,
		"'<${text}>'":                    "<" + hostile + ">",
		`"${text}"`:                      hostile,
		`r'\d${text}\d'`:                 `\d` + hostile + `\d`,
		"regexp_replace('${day}', '(?<day>..)..', '${day}!')":            "20!",
		"regexp_replace('a', 'a', '${day}')":                             "2024",
		"regexp_replace('ab', '(?<' || 'g>a)', upper('') || '${g}${g}')": "aab",
		`regexp_extract('a$$', '\\${2}', 0)`:                             "$$",
	} {
		t.Run(expression, func(t *testing.T) { dataframetest.Equal(t, s.SQL("SELECT "+expression, args...), []string{want}) })
	}
	for expression, hint := range map[string]string{
		"'${dya}'":           `did you mean "day"`,
		"'${ none }'":        "SET none=",
		"'${run day}'":       "run day",
		"'${x${day}}'":       "not defined",
		"'${time_zone}'":     "neither settings nor the environment",
		"'${env:SHOAL_DAY}'": "neither settings nor the environment",
		"${text}":            ":text",
		"1 AS `${text}`":     "IDENTIFIER(:text)",
		"'${n}'":             "not a string; write :n",
	} {
		wantError(t, s.SQL("SELECT "+expression, args...).Err(), "UNRESOLVED_VARIABLE", hint)
	}
	dataframetest.Equal(t, s.Range(1).Select(fn.Expr("'${day}'")), []string{"${day}"})
	exec(t, s, "SET spark.sql.variable.substitute=false")
	dataframetest.Equal(t, s.SQL("SELECT '${day}${none}'"), []string{"${day}${none}"})
}

func TestStoredTextIsNotSubstitutedAgain(t *testing.T) {
	s := dataframetest.Session(t)
	exec(t, s, "SET variable.substitute=false",
		"CREATE VIEW v AS SELECT '${day}' AS s",
		"CREATE TABLE t (id INT, s STRING DEFAULT '${day}')",
		"ALTER TABLE t ADD CONSTRAINT same CHECK (s = '${day}')",
		"RESET variable.substitute", "SET day=1", "INSERT INTO t (id) VALUES (1)")
	dataframetest.Equal(t, s.SQL("SELECT s FROM v UNION ALL SELECT s FROM t"), []string{"${day}", "${day}"})
}

func TestAnUndefinedVariableDeletesNothing(t *testing.T) {
	s := dataframetest.Session(t)
	exec(t, s, "CREATE TABLE t AS SELECT * FROM VALUES ('2024-01-01'), ('2024-01-02') AS t(day)", "SET day=2024-01-02", "RESET day")
	const statement = "DELETE FROM t WHERE day >= '${day}'"
	_, err := s.Exec(t.Context(), statement)
	wantError(t, err, "UNRESOLVED_VARIABLE", "day")
	exec(t, s, "SET day=2024-01-02", statement)
	dataframetest.Equal(t, s.Table("t"), []string{"2024-01-01"})
}

func TestSetRefusesWhatLooksLikeASetting(t *testing.T) {
	s := dataframetest.Session(t, dataframe.Set("time_zone", "UTC"))
	for _, key := range []string{"time_zon", "memroy", "write.anything", "spark.sql.anything", "target_file_size", "adaptive_enabled"} {
		_, err := s.Exec(t.Context(), "SET "+key+"=1")
		wantError(t, err, "SQL_CONF_NOT_FOUND", key)
	}
	exec(t, s, "SET zone=1", "SET warehouse_id=2", "SET job.write=3")
	shown := must(s.Exec(t.Context(), "SET"))(t).Filter("key <> 'warehouse'").Select("key")
	dataframetest.Equal(t, shown, []string{"time_zone", "zone", "warehouse_id", "job.write"})
}
