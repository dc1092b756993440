package main

import (
	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

// tables finds a table by name.
type tables func(name string) *dataframe.Frame

var queries = []struct {
	title string
	build func(tables) *dataframe.Frame
}{
	{"Q1: pricing summary", pricingSummary},
	{"Q3: shipping priority", shippingPriority},
	{"Q4: order priority", orderPriority},
	{"Q6: revenue change", revenueChange},
	{"Q13: customer distribution", customerDistribution},
	{"Q17: small-quantity revenue", smallQuantityRevenue},
}

var netPrice = fn.Col("l_extendedprice").Mul(fn.Lit(1).Sub(fn.Col("l_discount")))

// within is from <= column < to.
func within(column, from, to string) dataframe.Column {
	return fn.Col(column).Ge(from).And(fn.Col(column).Lt(to))
}

func pricingSummary(table tables) *dataframe.Frame {
	return table("lineitem").
		Filter(fn.Col("l_shipdate").Le("1998-09-02")).
		GroupBy("l_returnflag", "l_linestatus").
		Agg(
			fn.Sum("l_quantity").As("sum_qty"),
			fn.Sum("l_extendedprice").As("sum_base_price"),
			fn.Sum(netPrice).As("sum_disc_price"),
			fn.Sum(netPrice.Mul(fn.Col("l_tax").Add(1))).As("sum_charge"),
			fn.Avg("l_quantity").As("avg_qty"),
			fn.Avg("l_extendedprice").As("avg_price"),
			fn.Avg("l_discount").As("avg_disc"),
			fn.Count("*").As("count_order"),
		).
		OrderBy("l_returnflag", "l_linestatus")
}

func shippingPriority(table tables) *dataframe.Frame {
	customers := table("customer").Filter(fn.Col("c_mktsegment").Eq("BUILDING"))
	orders := table("orders").Filter(fn.Col("o_orderdate").Lt("1995-03-15"))
	items := table("lineitem").Filter(fn.Col("l_shipdate").Gt("1995-03-15"))
	return customers.
		Join(orders, customers.Col("c_custkey").Eq(orders.Col("o_custkey")), dataframe.Inner).
		Join(items, orders.Col("o_orderkey").Eq(items.Col("l_orderkey")), dataframe.Inner).
		GroupBy("l_orderkey", "o_orderdate", "o_shippriority").
		Agg(fn.Sum(netPrice).As("revenue")).
		Select("l_orderkey", "revenue", "o_orderdate", "o_shippriority").
		OrderBy(fn.Col("revenue").Desc(), "o_orderdate").
		Limit(10)
}

func orderPriority(table tables) *dataframe.Frame {
	late := table("lineitem").Filter("l_commitdate < l_receiptdate")
	return table("orders").
		Filter(within("o_orderdate", "1993-07-01", "1993-10-01")).
		Join(late, fn.Expr("l_orderkey = o_orderkey"), dataframe.Semi).
		GroupBy("o_orderpriority").
		Agg(fn.Count("*").As("order_count")).
		OrderBy("o_orderpriority")
}

func revenueChange(table tables) *dataframe.Frame {
	return table("lineitem").
		Filter(within("l_shipdate", "1994-01-01", "1995-01-01")).
		Filter("l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24").
		Agg(fn.Sum(fn.Col("l_extendedprice").Mul(fn.Col("l_discount"))).As("revenue"))
}

func customerDistribution(table tables) *dataframe.Frame {
	ordinary := table("orders").Filter(fn.Col("o_comment").Like("%special%requests%").Not())
	return table("customer").
		Join(ordinary, fn.Expr("c_custkey = o_custkey"), dataframe.Left).
		GroupBy("c_custkey").
		Agg(fn.Count("o_orderkey").As("c_count")).
		GroupBy("c_count").
		Agg(fn.Count("*").As("custdist")).
		OrderBy(fn.Col("custdist").Desc(), fn.Col("c_count").Desc())
}

func smallQuantityRevenue(table tables) *dataframe.Frame {
	small := table("lineitem").Filter("l_partkey = p_partkey").SelectExpr("0.2 * avg(l_quantity)").Scalar()
	return table("part").
		Filter(fn.Col("p_brand").Eq("Brand#23").And(fn.Col("p_container").Eq("MED BOX"))).
		Join(table("lineitem"), fn.Expr("p_partkey = l_partkey"), dataframe.Inner).
		Filter(fn.Col("l_quantity").Lt(small)).
		SelectExpr("sum(l_extendedprice) / 7.0 AS avg_yearly")
}
