package sql

import (
	"strings"
	"testing"
)

func TestRedactMasksSecretsAndNothingElse(t *testing.T) {
	for _, text := range []string{
		"CREATE TABLE t USING jdbc OPTIONS (user 'u', PASSWORD 'hunter2', dbtable 't')",
		`FROM t WITH ("password" = r'hunter2')`,
		"CREATE TEMP VIEW v USING jdbc OPTIONS (url 'jdbc:postgresql://h/d?user=u&password=hunter2&ssl=true')",
		"OPTIONS (url 'postgres://u:hunter2@h:5432/d')",
		"SELECT * FROM csv.`https://h/a.csv?hunter2`",
		"SELECT * FROM 'https://h/a.csv?hunter2' JOIN read_files('https://h/b?hunter2')",
		"SUMMARIZE 'https://h/a.csv?hunter2'; DESC 'https://h/a.csv?hunter2'; DESCRIBE TABLE 'https://h/a.csv?hunter2'",
		`s.Read().Option("password", "hunter2").CSV("https://h/a?hunter2")`,
	} {
		if got, want := Redact(text), strings.ReplaceAll(text, "hunter2", mask); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, statement := range []string{`'FROM t WITH (password = \'hunter2\')'`, `"FROM 'https://h/a.csv?hunter2'"`} {
		if got := Redact("EXECUTE IMMEDIATE " + statement); strings.Contains(got, "hunter2") {
			t.Errorf("got %s", got)
		}
	}
	const harmless = "SELECT password, 'x' FROM t WHERE password = 'p' AND url = 'https://h:80/a?b=c@d' AND url RLIKE '://(.*):(.*)@'"
	if got := Redact(harmless); got != harmless {
		t.Errorf("got %s", got)
	}
}

func TestASyntaxErrorShowsNoSecret(t *testing.T) {
	for _, text := range []string{
		"CREATE TABLE t USING jdbc OPTIONS (user 'u' password 'hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS (password 'hunter2",
		"SELECT * FORM csv.`https://h/a.csv?sig=hunter2`",
		"SELECT FROM 'https://h/a?sig=hunter2',",
	} {
		if _, err := Parse(text, nil); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
