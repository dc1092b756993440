package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// eventsAtScaleOne is how many JSON events the variant works read.
const eventsAtScaleOne = 5_000_000

// events makes documents of about 300 bytes. Their items differ in number, and a third of them have one more key.
const events = `
SELECT CASE WHEN i %% 3 = 0 THEN json_merge_patch(event, json_object('campaign', 'c' || h %% 40)) ELSE event END AS body
FROM (
  SELECT i, h, to_json({
    id: i, sent: strftime(TIMESTAMP '2025-01-01' + to_seconds(i), '%%Y-%%m-%%dT%%H:%%M:%%SZ'),
    kind: ['view', 'click', 'cart', 'buy'][1 + h %% 4], session: md5(i::VARCHAR)[:16],
    "user": {id: h %% 1000003, country: ['DE', 'US', 'JP', 'BR', 'IN', 'NO', 'KE'][1 + h %% 7], premium: h %% 5 = 0},
    device: {os: ['ios', 'android', 'linux'][1 + h %% 3], version: (h %% 17) || '.' || h %% 11},
    page: '/products/' || h %% 50021,
    items: [{sku: 'S' || (h + n) %% 9973, qty: 1 + (h + n) %% 6, price: ((h + n) %% 20011 / 100)::DECIMAL(9, 2)} FOR n IN range(1 + h %% 3)]
  }) AS event
  FROM (SELECT i, (hash(i) >> 8)::BIGINT AS h FROM range(%d) t(i))
)`

// variantWorks take three paths from each event. Shoal reads a stored variant. DuckDB reads JSON text, from a Parquet
// column and from a file of lines, each time in a form that parses a document only once.
func (r *race) variantWorks() ([]work, error) {
	dir := filepath.Join(*data, fmt.Sprint("events", *scale))
	lines, column, variants := filepath.Join(dir, "events.json"), filepath.Join(dir, "events.parquet"), filepath.Join(dir, "variants")
	if _, err := os.Stat(variants); err != nil {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
		_, err := askDuckDB(fmt.Sprintf("COPY (%s) TO %s; COPY (FROM %[2]s) TO %s (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')",
			fmt.Sprintf(events, int(eventsAtScaleOne**scale)), quoted(column), quoted(lines)))
		if err != nil {
			return nil, err
		}
		store := fmt.Sprintf("CREATE TABLE parquet.`%s` USING parquet AS FROM read_files(%s, singleVariantColumn => 'body')", variants, quoted(lines))
		if _, err := r.best(&r.shoal, store, 1); err != nil {
			return nil, err
		}
	}
	const summary = "SELECT %s, max(%s), sum(%s) FROM %s GROUP BY 1 ORDER BY 1"
	shoal := fmt.Sprintf(summary, "body:user.country::string", "body:id::bigint", "body:items[0].qty::int", "parquet.`"+variants+"`")
	parts := "(SELECT json_extract_string(body, ['$.user.country', '$.id', '$.items[0].qty']) AS p FROM " + quoted(column) + ")"
	records := "read_ndjson(" + quoted(lines) + ", columns = {id: 'BIGINT', \"user\": 'STRUCT(country VARCHAR)', items: 'STRUCT(qty INT)[]'})"
	return []work{
		{name: "variant, JSON column", shoal: shoal, duckDB: fmt.Sprintf(summary, "p[1]", "p[2]::BIGINT", "p[3]::INT", parts)},
		{name: "variant, JSON file", shoal: shoal, duckDB: fmt.Sprintf(summary, `"user".country`, "id", "items[1].qty", records)},
	}, nil
}
