package csv

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/formattest"
)

func TestAHeaderIsNotTakenForATitle(t *testing.T) {
	const (
		blankNames = "name,,\nAda,Ayr,red\nBo,Ely,blue\n"
		lookalike  = "full name,,\nAda,n/a,red\nBo,31,blue\n" // The second row could be a header.
		stock      = "item,qty,bin\nbolts,4,A1\n"
		stockRows  = "item string, qty bigint, bin string\nbolts|4|A1"
	)
	header := format.Options{"header": "true"}
	formattest.Run(t, Format{}, []formattest.Case{
		{Name: "blank names", Text: blankNames, Want: "name string, _c1 string, _c2 string\nAda|Ayr|red\nBo|Ely|blue"},
		{Name: "blank names and a schema", Text: blankNames, Options: header, Declared: "a STRING, b STRING, c STRING",
			Want: "a string, b string, c string\nAda|Ayr|red\nBo|Ely|blue"},
		{
			Name: "the option decides", Text: lookalike, Options: header,
			Want: "full name string, _c1 string, _c2 string\nAda|n/a|red\nBo|31|blue",
		},
		{Name: "the schema decides for the header", Text: lookalike, Declared: "`full name` STRING", Want: "full name string\nAda\nBo"},
		{
			Name: "the schema decides for a title", Text: "Stock,,\n" + stock, Options: header,
			Declared: "item STRING, qty BIGINT, bin STRING", Want: stockRows,
		},
		{Name: "skipRows decides", Text: "Stock report,,\n\n" + stock, Options: format.Options{"skiprows": "0"},
			Want: "Stock report string, _c1 string, _c2 string\nitem|qty|bin\nbolts|4|A1"},
		{Name: "an unmistakable title and the option", Text: "Stock report\n" + stock, Options: header, Want: stockRows},
		{Name: "a title as wide as the table", Text: "Stock report, Ayr, March\n" + stock, Error: "line 1*Stock report*skipRows"},
		{Name: "a wide title and a schema", Text: "Stock report, Ayr, March\n" + stock,
			Declared: "item STRING, qty BIGINT, bin STRING", Want: stockRows},
		{Name: "a header with spaces", Text: "full name, age\nAda,30\nBo,31\n", Want: "full name string, age bigint\nAda|30\nBo|31"},
		{Name: "one sign only", Text: "What,,Where\n" + stock, Error: "line 1*What,,Where*header*skipRows"},
		{Name: "one sign among words", Text: "Staff list,,\nname,town,colour\nAda,Ayr,red\n", Error: "Staff list*skipRows"},
		{Name: "rows wider than the header", Text: "name,age\nAda,n/a,left\nBo,31,new\nCy,40,new\n", Error: "line 2*3 fields"},
		{Name: "rows wider than one name", Text: "name\nAda,n/a\nBo,31\nCy,40\n", Options: header, Error: "line 2*2 fields"},
		{
			Name: "a gap above trailing separators", Text: "item,bin\n\nbolts,A1,\nnuts,B2,\n",
			Want: "item string, bin string\nbolts|A1\nnuts|B2",
		},
	})
}

func TestSeparators(t *testing.T) {
	noHeader := format.Options{"header": "false"}
	formattest.Run(t, Format{}, []formattest.Case{
		{Name: "commas in a header with tabs", Text: "a,b\tc,d\n1,x\t2,y\n", Want: "a,b string, c,d string\n1,x|2,y"},
		{Name: "commas in a header with semicolons", Text: "a, b;c, d\nx, y;z, w\n", Want: "a, b string, c, d string\nx, y|z, w"},
		{
			Name: "a comma in a title above decimal commas",
			Text: "Report, March\nid;v\n1;2,5\n2;3,5\n", Want: "id bigint, v double\n1|2.5\n2|3.5",
		},
		{
			Name: "decimal commas and no header", Text: "1,5;2,5\n3,5;4,5\n",
			Options: noHeader, Want: "_c0 double, _c1 double\n1.5|2.5\n3.5|4.5",
		},
		{Name: "lists of one length", Text: "order id,tags\n1,a|b|c\n2,d|e|f\n", Want: "order id bigint, tags string\n1|a|b|c\n2|d|e|f"},
		{Name: "nothing decides", Text: "a;b,c\nx;y,z\n", Error: `separator may be "," or ";"*sep`},
		{Name: "declared names decide", Text: "a;b,c\nx;y,z\n", Declared: "c STRING", Want: "c string\nz"},
		{Name: "the declared width decides", Text: "a;b\nc;d\n", Options: noHeader, Declared: "line STRING", Want: "line string\na;b\nc;d"},
		{Name: "enforceSchema goes by position", Text: "b,a\n1,2\n",
			Options: format.Options{"enforceschema": "true"}, Declared: "a INT, b INT",
			Want: "a int, b int\n1|2"},
	})
}

func TestEachColumnIsJudgedAlone(t *testing.T) {
	columns := map[string]string{
		"52.123": "string\n52.123", "1,250": "string\n1,250", "192.168.100.200": "string\n192.168.100.200",
		"1,5": "double\n1.5", "1.5": "double\n1.5", "1234.567": "double\n1234.567", "-0.125": "double\n-0.125",
		"1.234,5": "double\n1234.5", "1,234.5": "double\n1234.5", "1e3": "double\n1000.0", "7": "bigint\n7",
	}
	var cases []formattest.Case
	for value, want := range columns {
		for neighbour := range columns {
			text := "x;y\n" + value + ";" + neighbour + "\n"
			cases = append(cases,
				formattest.Case{Name: value + " beside " + neighbour, Text: text, Columns: []string{"x"}, Want: "x " + want})
		}
	}
	formattest.Run(t, Format{}, cases)
}

func TestAValueAfterTheSampleMayFitBothMarks(t *testing.T) {
	late := formattest.File(t, "late.csv", "k;n\n"+strings.Repeat("x;1e3\n", 300_000)+"x;12.000\n")
	wholeNumbers := formattest.File(t, "a.csv", "k,n\nx,7\n")
	either := formattest.File(t, "b.csv", "k;n\nx;12.000\n")
	for _, paths := range [][]string{{late}, {wholeNumbers, either}} {
		if got := read(t, formattest.Query{Paths: paths, Discard: true}).Schema.String(); got != "k string, n string" {
			t.Errorf("%v has the columns %s", paths, got)
		}
	}
}

func TestPrefersDecimal(t *testing.T) {
	formattest.Run(t, Format{}, []formattest.Case{{
		Name: "with each mark", Options: format.Options{"prefersdecimal": "true"},
		Text: "a;b;c;d\n12345678901234567.89;1.234,5;NaN;1\n1;0,125;1.5;2\n",
		Want: "a decimal(19,2), b decimal(7,3), c double, d bigint\n12345678901234567.89|1234.500|NaN|1\n1.00|0.125|1.5|2",
	}})
}

func TestWriterObeysOptionsThatReadersShare(t *testing.T) {
	rows := formattest.Rows(t, "s string, d double, m decimal(5,3)", []string{" a ", "1.5", "12.125"})
	options := format.Options{"decimalseparator": ",", "ignoreleadingwhitespace": "true"}
	if got, _ := formattest.Write(t, Format{}, format.Output{Schema: rows.Schema, Options: options},
		rows.Batch); got != "s,d,m\na ,\"1,5\",\"12,125\"\n" {
		t.Errorf("wrote %q", got)
	}
}
