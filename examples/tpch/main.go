// Tpch runs some of TPC-H's queries, written with the builder.
//
//	go run ./examples/tpch           # on a few made-up rows
//	go run ./examples/tpch DIR       # on DIR/lineitem.parquet, DIR/orders.parquet and so on
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/shoal-engine/shoal/dataframe"
	_ "github.com/shoal-engine/shoal/dataframe/sparkconnect" // for -remote
)

func main() {
	remote := flag.String("remote", "", "run on the Spark Connect server at this `address`")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, flag.Arg(0), dataframe.Remote(*remote)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, dir string, options ...dataframe.Option) error {
	s, err := dataframe.Open(ctx, options...)
	if err != nil {
		return err
	}
	defer s.Close()
	table := madeUp(s)
	if dir != "" {
		table = func(name string) *dataframe.Frame { return s.Read().Parquet(filepath.Join(dir, name+".parquet")) }
	}
	for _, query := range queries {
		fmt.Fprintf(out, "\n%s\n", query.title)
		if _, err := query.build(table).Print(ctx, out, dataframe.PrintOptions{MaxRows: 10}); err != nil {
			return err
		}
	}
	return nil
}

// madeUp gives small tables with the columns that the queries use.
func madeUp(s *dataframe.Session) tables {
	all := map[string]*dataframe.Frame{
		"customer": s.Range(300).SelectExpr("id AS c_custkey", "'Customer#' || id AS c_name",
			"IF(id % 5 = 0, 'BUILDING', 'MACHINERY') AS c_mktsegment"),
		"part": s.Range(200).SelectExpr("id AS p_partkey", "'Brand#' || (20 + id % 5) AS p_brand",
			"IF(id % 3 = 0, 'MED BOX', 'LG CASE') AS p_container"),
		"orders": s.Range(3000).SelectExpr("id AS o_orderkey", "id * 7 % 211 AS o_custkey", "0 AS o_shippriority",
			"DATE '1992-01-01' + int(id * 4 DIV 5) AS o_orderdate", "(1 + id % 5) || '-PRIORITY' AS o_orderpriority",
			"IF(id % 9 = 0, 'special handling requests', 'none') AS o_comment"),
		"lineitem": s.Range(12_000).SelectExpr("id DIV 4 AS l_orderkey", "id * 13 % 199 AS l_partkey",
			"CAST(1 + id * 7 % 50 AS decimal(15,2)) AS l_quantity", "CAST(900 + id % 977 AS decimal(15,2)) AS l_extendedprice",
			"CAST(id % 11 * 0.01 AS decimal(15,2)) AS l_discount", "CAST(id % 9 * 0.01 AS decimal(15,2)) AS l_tax",
			"substr('ANR', int(1 + id % 3), 1) AS l_returnflag", "IF(id < 6000, 'F', 'O') AS l_linestatus",
			"DATE '1992-01-02' + int(id DIV 5 + id % 97) AS l_shipdate", "DATE '1992-03-01' + int(id DIV 5) AS l_commitdate",
			"DATE '1992-01-09' + int(id DIV 5 + id % 97) AS l_receiptdate"),
	}
	return func(name string) *dataframe.Frame { return all[name] }
}
