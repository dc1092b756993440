//go:build interop

package dataframe_test

import (
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/internal/testserver/s3test"
	"github.com/shoal-engine/shoal/io/store"
)

func TestObjectStoreThroughABadNetwork(t *testing.T) {
	minio := s3test.MinIO(t)
	network := minio.Behind(t, 30*time.Millisecond, s3test.Sometimes(0.05))
	network.Use()
	s := must(dataframe.Open(t.Context()))(t)
	defer s.Close()
	ctx, items := t.Context(), s.SQL(`SELECT id, date_add(DATE '1992-01-01', pmod(hash(id, 1), 2500)) AS shipped, pmod(hash(id, 2), 50) AS quantity,
		CAST(pmod(hash(id, 3), 9999999) / 100 AS DECIMAL(15,2)) AS price, CAST(pmod(hash(id, 4), 11) / 100 AS DECIMAL(15,2)) AS discount,
		concat(md5(string(id)), '\n"', id) AS note, 'r ' || id % 3 AS region FROM range(600000)`)
	revenue := func(f *dataframe.Frame) *dataframe.Frame { // TPC-H's query 6
		return f.Filter("year(shipped) = 1994 AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24").
			SelectExpr("round(sum(price * discount), 2) AS revenue")
	}
	summary := func(f *dataframe.Frame) *dataframe.Frame {
		return f.SelectExpr("count(*) AS n", "sum(id) AS ids", "sum(hash(note, region)) AS notes")
	}

	must(items.Write().Parquet(ctx, s3test.Root+"/items"))(t)
	must(items.Select("shipped", "quantity", "price", "discount").Write().Parquet(ctx, s3test.Root+"/needed"))(t)
	var needed int64
	for _, e := range must(store.Default.List(ctx, s3test.Root+"/needed", store.ListOptions{}))(t) {
		needed += e.Size
	}
	// Whether bytes are fetched twice is up to the faults, so they are counted without any.
	calm := minio.Behind(t, 0, s3test.Sometimes(0))
	calm.Use()
	wantCSV(t, revenue(s.Read().Parquet(s3test.Root+"/items")), csvOf(t, revenue(items)))
	if fetched := calm.Downloaded.Load(); fetched*10 > needed*13 {
		t.Errorf("fetched %d bytes for columns of %d", fetched, needed)
	}
	network.Use()

	want := csvOf(t, summary(items))
	for _, format := range []string{"csv", "json", "parquet"} {
		dir := s3test.Root + "/" + format
		must(s.Read().Parquet(s3test.Root+"/items").Write().PartitionBy("region").Format(format).Save(ctx, dir))(t)
		must(s.Read().Format(format).Load(dir).Write().Mode(dataframe.Overwrite).PartitionBy("region").Format(format).Save(ctx, dir))(t)
		wantCSV(t, summary(s.Read().Format(format).Load(dir)), want)
	}
}

func TestReportsAreKeptInABucket(t *testing.T) {
	s3test.MinIO(t).Use()
	dir := s3test.Root + "/reports"
	s := must(dataframe.Open(t.Context(), dataframe.Set("reports.dir", dir)))(t)
	defer s.Close()
	must(s.Exec(t.Context(), "SELECT 1"))(t)
	must(s.Exec(t.Context(), "SELECT 2"))(t)
	reports := must(dataframe.KeptReports(t.Context(), dir))(t)
	if len(reports) != 2 || must(reports[0].Read(t.Context()))(t).Label != "SELECT 2" {
		t.Errorf("got %+v", reports)
	}
}
