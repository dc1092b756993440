package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// work is the same thing to do, in each engine's words.
type work struct {
	name, shoal, duckDB string
	writes              bool // its result is in files
}

var tables = []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"}

var jobs = []struct{ name, source, query, partition string }{
	{"csv to parquet", "lineitem.csv", "SELECT * FROM source", ""},
	{"json to parquet", "orders.json", "SELECT o_orderkey, o_totalprice, o_clerk, o_comment FROM source", ""},
	{"filter and write", "lineitem.parquet", "SELECT * FROM source WHERE l_discount < 0.08", ""},
	{"partition by year", "lineitem.parquet", "SELECT *, year(l_commitdate) AS y FROM source", "y"},
	{"sort and write", "lineitem.parquet", "SELECT * FROM source ORDER BY l_suppkey, l_commitdate", ""},
	{"roll up and write", "lineitem.parquet", "SELECT l_partkey, l_shipmode, sum(l_quantity) AS units FROM source GROUP BY 1, 2", ""},
	{
		"latest row by key", "orders.parquet",
		"SELECT * FROM source QUALIFY row_number() OVER (PARTITION BY o_custkey ORDER BY o_orderdate DESC, o_orderkey) = 1", "",
	},
}

func tpchFolder() string { return filepath.Join(*data, fmt.Sprint("sf", *scale)) }

// tpchWorks takes the data and the queries from DuckDB.
func (*race) tpchWorks() ([]work, error) {
	dir := tpchFolder()
	if err := generate(dir, tpchScript); err != nil {
		return nil, err
	}
	queries, err := tpchQueries()
	if err != nil {
		return nil, err
	}
	var works []work
	for i, query := range queries {
		w := work{name: fmt.Sprintf("Q%d", i+1)}
		for _, table := range tables {
			if strings.Contains(query, table) {
				w.addView(table, filepath.Join(dir, table+".parquet"))
			}
		}
		w.shoal, w.duckDB = w.shoal+query, w.duckDB+query
		works = append(works, w)
	}
	return works, nil
}

// jobWorks read TPC-H's tables, and write files.
func (r *race) jobWorks() ([]work, error) {
	dir, out := tpchFolder(), r.out
	if err := generate(dir, tpchScript); err != nil {
		return nil, err
	}
	var works []work
	for _, job := range jobs {
		w := work{name: job.name, writes: true}
		w.addView("source", filepath.Join(dir, job.source))
		shoalOptions, duckOptions := "", "FILE_SIZE_BYTES '128MB'"
		if job.partition != "" {
			shoalOptions = "PARTITIONED BY (" + job.partition + ")"
			duckOptions = "PARTITION_BY (" + job.partition + ")"
		}
		w.shoal += fmt.Sprintf("CREATE TABLE parquet.`%s` USING parquet %s AS %s", out, shoalOptions, job.query)
		w.duckDB += fmt.Sprintf("COPY (%s) TO %s (FORMAT parquet, %s)", job.query, quoted(out), duckOptions)
		works = append(works, w)
	}
	return works, nil
}

func tpchQueries() (queries []string, err error) {
	records, err := askDuckDB("SELECT query FROM tpch_queries() ORDER BY query_nr")
	if err != nil {
		return nil, err
	}
	for _, record := range records[1:] { // The first is the header.
		queries = append(queries, record[0])
	}
	return queries, nil
}

func (w *work) addView(name, path string) {
	w.shoal += fmt.Sprintf("CREATE TEMP VIEW %s AS SELECT * FROM %s.`%s`;\n", name, filepath.Ext(path)[1:], path)
	w.duckDB += fmt.Sprintf("CREATE VIEW %s AS FROM %s;\n", name, quoted(path))
}

// generate has DuckDB fill dir, unless it is there. It appears only when it is whole.
func generate(dir string, scriptFor func(dir string) string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if _, err := askDuckDB(scriptFor(draft)); err != nil {
		return err
	}
	return os.Rename(draft, dir)
}

func tpchScript(dir string) string {
	script := fmt.Sprintf("CALL dbgen(sf=%v);", *scale)
	files := []string{"lineitem.csv", "orders.json"}
	for _, table := range tables {
		files = append(files, table+".parquet")
	}
	for _, file := range files {
		script += fmt.Sprintf("COPY %s TO %s;", strings.TrimSuffix(file, filepath.Ext(file)), quoted(filepath.Join(dir, file)))
	}
	return script
}
