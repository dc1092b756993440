package csv

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/formattest"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

func TestDeclaredColumnsTakeTheFilesFormat(t *testing.T) {
	formattest.Run(t, Format{}, []formattest.Case{
		{
			Name: "plain dates", Text: "d,t\n2024/3/1,2 Mar 2024 1:05 PM\n", Declared: "d DATE, t TIMESTAMP_NTZ",
			Want: "d date, t timestamp_ntz\n2024-03-01|2024-03-02 13:05:00",
		},
		{Name: "settled later", Text: "d\n01.02.2024\n13.02.2024\n", Declared: "d DATE", Want: "d date\n2024-02-01\n2024-02-13"},
		{Name: "not settled", Text: "d\n01/02/2024\n", Declared: "d DATE", Error: "line 2*day or the month*dateFormat"},
		{Name: "both orders", Text: "d\n13/02/2024\n02/13/2024\n", Declared: "d DATE", Error: "day or the month"},
		{Name: "a bad date", Text: "d\n01/02/2024\nsoon\n01/13/2024\n", Declared: "d DATE", Error: "line 3*soon"},
		{Name: "a mark for each column", Text: "a;b;c\n12.000;3,5;0.25\n1,5;2;1.250\n", Declared: "a DOUBLE, b DECIMAL(3,2), c DOUBLE",
			Want: "a double, b decimal(3,2), c double\n12000.0|3.50|0.25\n1.5|2.00|1.25"},
		{
			Name: "either mark beside a comma", Text: "a;b\n52.123;1,5\n",
			Declared: "a DOUBLE, b DOUBLE", Error: "line 2*52.123*fits both*decimalSeparator",
		},
		{
			Name: "either mark beside a point", Text: "a;b;c\n52.123;1.5;x, y\n",
			Declared: "a DOUBLE, b DOUBLE, c STRING", Want: "a double, b double, c string\n52.123|1.5|x, y",
		},
		{
			Name: "an address is no number", Text: "a;b\n192.168.100.200;1,5\n",
			Declared: "a DOUBLE, b DOUBLE", Error: "line 2*192.168.100.200",
		},
		{Name: "thousands", Text: "a\n\"6,000\"\n\"1,234.5\"\n", Declared: "a DECIMAL(8,2)", Want: "a decimal(8,2)\n6000.00\n1234.50"},
		{Name: "thousands or thousandths", Text: "a,b\n\"6,000\",1.5\n", Declared: "a DOUBLE, b DOUBLE", Error: "6,000*decimalSeparator"},
		{
			Name: "no header", Text: "1,5;31.01.2024\n2,5;01.02.2024\n",
			Declared: "a DOUBLE, d DATE", Want: "a double, d date\n1.5|2024-01-31\n2.5|2024-02-01",
		},
		{Name: "commas in text", Text: "a;b\n12.125;3,5\n", Declared: "a DOUBLE, b STRING", Want: "a double, b string\n12.125|3,5"},
		{Name: "both marks", Text: "a;b\n1.5;x\n3,5;y\n", Declared: "a DOUBLE, b STRING", Error: "line 3*decimalSeparator"},
	})
}

func TestFilesMayDifferInFormat(t *testing.T) {
	paths := []string{
		formattest.File(t, "a.csv", "d;n\n"+strings.Repeat("01.02.2024;1,5\n", 20_000)+"13.02.2024;1.000\n"),
		formattest.File(t, "b.csv", "D,N\n01/02/2024,2.5\n01/13/2024,1.000\n"),
	}
	want := "d date, n double\n" + strings.Repeat("2024-02-01|1.5\n", 20_000) + "2024-02-13|1000.0\n2024-01-02|2.5\n2024-01-13|1.0"
	for _, declared := range []string{"", "d DATE, n DOUBLE"} {
		q := formattest.Query{Paths: paths, Declared: declared, Options: format.Options{textfile.SplitSizeOption: "50000"}}
		if got := read(t, q).String(); got != want {
			t.Errorf("declared as %q: %.40s ... %s", declared, got, got[len(got)-60:])
		}
	}
}

func TestALateDecimalCommaCountsInAnInferredColumn(t *testing.T) {
	paths := []string{
		formattest.File(t, "a.csv", "k;n\n"+strings.Repeat("x;1.000\n", 20_000)+"x;1,5\n"), formattest.File(t, "b.csv", "k,n\nx,2.5\n"),
	}
	if got := read(t, formattest.Query{Paths: paths}).
		String(); got != "k string, n double\n"+strings.Repeat("x|1000.0\n", 20_000)+"x|1.5\nx|2.5" {
		t.Errorf("got %.60s", got)
	}
}
