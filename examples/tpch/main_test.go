package main

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// asSQL holds the same queries, in the same order.
var asSQL = []string{
	`SELECT l_returnflag, l_linestatus, sum(l_quantity) AS sum_qty, sum(l_extendedprice) AS sum_base_price,
		sum(l_extendedprice * (1 - l_discount)) AS sum_disc_price, sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge,
		avg(l_quantity) AS avg_qty, avg(l_extendedprice) AS avg_price, avg(l_discount) AS avg_disc, count(*) AS count_order
	FROM lineitem WHERE l_shipdate <= DATE '1998-09-02' GROUP BY l_returnflag, l_linestatus`,
	`SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue, o_orderdate, o_shippriority FROM customer, orders, lineitem
	WHERE c_mktsegment = 'BUILDING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
		AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
	GROUP BY l_orderkey, o_orderdate, o_shippriority ORDER BY revenue DESC, o_orderdate LIMIT 10`,
	`SELECT o_orderpriority, count(*) AS order_count FROM orders WHERE o_orderdate >= DATE '1993-07-01' AND o_orderdate < DATE '1993-10-01'
		AND EXISTS (SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate) GROUP BY o_orderpriority`,
	`SELECT sum(l_extendedprice * l_discount) AS revenue FROM lineitem
	WHERE year(l_shipdate) = 1994 AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24`,
	`SELECT c_count, count(*) AS custdist FROM (SELECT c_custkey, count(o_orderkey) AS c_count
		FROM customer LEFT JOIN orders ON c_custkey = o_custkey AND o_comment NOT LIKE '%special%requests%' GROUP BY c_custkey) GROUP BY c_count`,
	`SELECT sum(l_extendedprice) / 7.0 AS avg_yearly FROM lineitem, part
	WHERE p_partkey = l_partkey AND p_brand = 'Brand#23' AND p_container = 'MED BOX'
		AND l_quantity < (SELECT 0.2 * avg(l_quantity) FROM lineitem WHERE l_partkey = p_partkey)`,
}

func TestTheBuilderAgreesWithSQL(t *testing.T) {
	s := dataframetest.Session(t)
	table := madeUp(s)
	for _, name := range []string{"customer", "part", "orders", "lineitem"} {
		if err := table(name).CreateTempView(name); err != nil {
			t.Fatal(err)
		}
	}
	for i, query := range queries {
		t.Run(query.title, func(t *testing.T) {
			dataframetest.EqualFrames(t, query.build(table), s.SQL(asSQL[i]))
			if rows, err := query.build(table).NA().Drop().Count(t.Context()); rows == 0 {
				t.Errorf("the made-up tables give no answer: %v", err)
			}
		})
	}
}

func TestItRuns(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, ""); err != nil || !strings.Contains(out.String(), "avg_yearly") {
		t.Fatalf("%v, after:\n%s", err, &out)
	}
}
