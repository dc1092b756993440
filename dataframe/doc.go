// Package dataframe runs Spark's DataFrame operations and Spark SQL inside a Go program.
//
//	s, err := dataframe.Open(ctx)
//	...
//	defer s.Close()
//	daily := s.Read().CSV("orders/*.csv").
//		Filter(fn.Col("status").Eq("paid")).
//		GroupBy(fn.ToDate("ordered_at").As("day")).
//		Agg(fn.Sum("amount").As("revenue"))
//	report, err := daily.Write().Mode(dataframe.Overwrite).Parquet(ctx, "out/daily")
//
// A [Frame] describes rows and computes nothing. Building one never fails: the first error travels
// with it and comes out of the action, the call that takes a context, as an [*Error].
//
// Where a column is expected, a string names one; where a value is expected, it is a literal.
// A list of columns may also hold a []string or a []Column. Those parameters have the type any,
// since Go has no other way to take both.
package dataframe
