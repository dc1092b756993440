package csv

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/formattest"
)

func TestRowsOfUnitsAndTotals(t *testing.T) {
	const header, rows, want = "item,qty,mass\n", "bolts,4,1.5\nnuts,6,2\n", "item string, qty bigint, mass double\nbolts|4|1.5\nnuts|6|2.0"
	skip := format.Options{"unitsrow": "skip", "totalsrow": "skip"}
	formattest.Run(t, Format{}, []formattest.Case{
		{Name: "totals", Text: header + rows + "Total,10,3.5\n\n", Error: "line 4*Total,10,3.5*totalsRow"},
		{
			Name: "totals, declared", Text: header + rows + "\"TOTAL:\",10,",
			Declared: "item STRING, qty INT, mass DOUBLE", Error: "totalsRow",
		},
		{
			Name: "totals of a long file", Text: header + strings.Repeat(rows, 100000) + "Grand total,1000000,\n",
			Error: "line 200002*totalsRow",
		},
		{
			Name: "totals kept", Text: header + rows + "Total,10,3.5\n",
			Options: format.Options{"totalsrow": "keep"}, Want: want + "\nTotal|10|3.5",
		},
		{
			Name: "a firm called Total", Text: "firm,land,n\nEni,IT,1\nTotal,FR,2\n",
			Want: "firm string, land string, n bigint\nEni|IT|1\nTotal|FR|2",
		},
		{Name: "units", Text: header + ",-,kg\n" + rows, Error: "line 2*unitsRow"},
		{Name: "units in brackets", Text: header + "[-],[pieces],(stone)\n" + rows, Error: "unitsRow"},
		{
			Name: "units kept", Text: "a,b\n,kg\nx,1\n",
			Options: format.Options{"unitsrow": "keep"}, Want: "a string, b string\nNULL|kg\nx|1",
		},
		{Name: "a first row with gaps", Text: "a,b\nx,NA\ny,1\n", Want: "a string, b string\nx|NA\ny|1"},
		{Name: "both skipped", Text: header + ",pcs,kg\n" + rows + "Total,10,3.5\n", Options: skip, Want: want},
		{Name: "neither to skip", Text: header + rows, Options: skip, Want: want},
		{Name: "bad choice", Text: header, Options: format.Options{"totalsrow": "yes"}, Error: "skip or keep"},
	})
}

func TestThousands(t *testing.T) {
	point := format.Options{"decimalseparator": "."}
	formattest.Run(t, Format{}, []formattest.Case{
		{Name: "with a point", Text: "a,b\n\"-1,234.5\",\"6,000\"\n2,7\n", Want: "a double, b string\n-1234.5|6,000\n2.0|7"},
		{Name: "with semicolons", Text: "a;b\n1,234,567.25;6,000\n", Want: "a double, b string\n1234567.25|6,000"},
		{Name: "or a list", Text: "a,b\n\"101,202,303\",1.5\n", Want: "a string, b double\n101,202,303|1.5"},
		{Name: "out of place", Text: "a,b\n\"12,34.5\",\"0,123.5\"\n", Want: "a string, b string\n12,34.5|0,123.5"},
		{Name: "by option", Text: "a,b\n\"6,000\",x\n", Options: point, Want: "a bigint, b string\n6000|x"},
		{
			Name: "declared", Text: "a,b\n\"6,000\",\"1,234.50\"\n", Declared: "a INT, b DECIMAL(8,2)",
			Options: point, Want: "a int, b decimal(8,2)\n6000|1234.50",
		},
		{Name: "with spaces", Text: "a;b\n1\u00a0234,5;6\u202f000\n", Want: "a double, b double\n1234.5|6000.0"},
	})
}
