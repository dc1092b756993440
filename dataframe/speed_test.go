package dataframe_test

import (
	"fmt"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

type timedSale struct {
	ID     int64
	Region string
	Amount float64
}

func timedSales(n int) []timedSale {
	sales := make([]timedSale, n)
	for i := range sales {
		sales[i] = timedSale{int64(i), fmt.Sprint("region ", i%12), float64(i % 977)}
	}
	return sales
}

// BenchmarkSmallQuery is a builder query over 1,000 rows in memory, planning included.
func BenchmarkSmallQuery(b *testing.B) {
	sales := dataframe.FromSlice(engineSession(b, "slots.count=0"), timedSales(1000))
	b.ReportAllocs()
	for b.Loop() {
		totals := sales.Filter(fn.Col("amount").Gt(10)).GroupBy("region").
			Agg(fn.Sum("amount").As("amount"), fn.Count("*").As("id")).OrderBy("region")
		if got := must(dataframe.Collect[timedSale](b.Context(), totals))(b); len(got) != 12 {
			b.Fatal(got)
		}
	}
}

// BenchmarkStructs moves a million structs in and out.
func BenchmarkStructs(b *testing.B) {
	s, sales := engineSession(b, "slots.count=0"), timedSales(1_000_000)
	frame := dataframe.FromSlice(s, sales)
	b.Run("FromSlice", func(b *testing.B) {
		for b.Loop() {
			dataframe.FromSlice(s, sales)
		}
	})
	b.Run("Collect", func(b *testing.B) {
		for b.Loop() {
			must(dataframe.Collect[timedSale](b.Context(), frame))(b)
		}
	})
	b.Run("Rows", func(b *testing.B) {
		for b.Loop() {
			for _, err := range dataframe.Rows[timedSale](b.Context(), frame) {
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
