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
// [errors.Is] tells its kind, such as [ErrTableNotFound].
//
// Where a column is expected, a string names one; where a value is expected, it is a literal.
// A list of columns may also hold a []string or a []Column. Those parameters have the type any,
// since Go has no other way to take both.
//
// # Where things are
//
//   - Frames come from [Session.Read], [Session.SQL], [Session.Table] and [FromSlice].
//   - Rows go to [Collect], [Rows], [Frame.Show] and [Frame.Write].
//   - Columns are built with the package functions, and with your own code through [UDF].
//   - [Session.NewSession] gives each request of a service its own views and settings.
//   - [Session.Delta] changes and maintains a Delta table.
//   - [Cluster] and [Serve] spread the work, and [Remote] hands it to Spark.
//
// # For shells and notebooks
//
// The command shoal is built on this package alone. What it needs, and most programs do not, is
// [Session.Statement], [SplitStatements], [Frame.IsBlank], [Frame.Written], [Frame.Preview],
// [Frame.ScanBatches], [Session.Locate], [Session.DeltaAt], [Session.FunctionNames], [SettingKeys],
// [CheckSetting], [Session.MemoryBudget], [FormatSize] and [BucketSizes].
package dataframe
