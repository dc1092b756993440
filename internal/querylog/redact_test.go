package querylog_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/internal/querylog"
)

func TestRedactMasksSecrets(t *testing.T) {
	for _, text := range []string{
		"SELECT * FROM t WHERE url = 'https://example.com/a.csv?X-Amz-Signature=hunter2'",
		"cannot reach postgres://ann:hunter2@localhost/shop",
		"jdbc:postgresql://localhost/shop?user=ann&password=hunter2&ssl=true",
		"host=localhost password=hunter2 dbname=shop",
		"CREATE TABLE t USING jdbc OPTIONS password 'hunter2'",
		"CREATE TABLE t USING jdbc OPTIONS ('password' 'it''s hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS (`password` = 'a \\' hunter2",
		"SET cluster.secret = a long hunter2",
		"set spark.hadoop.fs.s3a.secret.key=hunter2",
		"SET fs.azure.account.key.shop.blob.core.windows.net = hunter2",
		"SET fs.azure.account.key.shop.dfs.core.windows.net='hunter2'",
		"SET `fs.azure.account.oauth2.client.secret.shop.dfs.core.windows.net` = \"hunter2\"",
		"SET fs.azure.sas.orders.shop.blob.core.windows.net=sv=1&sig=hunter2",
		"CREATE TABLE t USING csv OPTIONS ('fs.azure.sas.fixed.token.shop.dfs.core.windows.net' 'sv=1&sig=hunter2')",
		`s.Set("fs.azure.account.key.shop.dfs.core.windows.net", "hunter2")`,
		"SET db_password = 'hunter2'",
		"DECLARE api_key STRING DEFAULT 'hunter2'",
		`s.Read().Option("password", "hunter2")`,
		`dbPassword := "hunter2"`,
		`map[string]string{"token": "hunter2"}`,
	} {
		masked := querylog.Redact(text)
		if strings.Contains(masked, "hunter2") || querylog.Redact(masked) != masked {
			t.Errorf("%s\nbecame %s\nand then %s", text, masked, querylog.Redact(masked))
		}
	}
}

func TestRedactLeavesOtherText(t *testing.T) {
	for _, text := range []string{
		"SELECT token, password, 'x' FROM csv.`https://example.com/a.csv` WHERE tokens = 'many'",
		"UPDATE t SET a = 1 WHERE kind = 'secret' AND b = 'c'",
		`no column "pasword"; did you mean "password"?`,
	} {
		if masked := querylog.Redact(text); masked != text {
			t.Errorf("%s\nbecame %s", text, masked)
		}
	}
}
