package types_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
)

func TestParse(t *testing.T) {
	for ddl, want := range map[string]string{
		"LONG":                              "bigint",
		" Decimal ( 18 , 2 ) ":              "decimal(18,2)",
		"numeric":                           "decimal(10,0)",
		"varchar(20)":                       "string",
		"interval day to minute":            "interval day to minute",
		"map<string,array<array<byte>>>":    "map<string,array<array<tinyint>>>",
		"struct<>":                          "struct<>",
		"struct<`a``b c`: int, größe real>": "struct<a`b c:int,größe:float>",
	} {
		if got, err := types.Parse(ddl); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v; want %s", ddl, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for ddl, class := range map[string]string{
		"":                                  "PARSE_SYNTAX_ERROR",
		"text":                              "UNSUPPORTED_DATATYPE",
		"int int":                           "PARSE_SYNTAX_ERROR",
		"array<int":                         "PARSE_SYNTAX_ERROR",
		"struct<`a: int>":                   "PARSE_SYNTAX_ERROR",
		"decimal(294,2)":                    "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
		"decimal(2,3)":                      "INVALID_DECIMAL_TYPE",
		"interval year to day":              "PARSE_SYNTAX_ERROR",
		strings.Repeat("array<", 1_000_000): "PARSE_SYNTAX_ERROR",
	} {
		if _, err := types.Parse(ddl); err == nil || !strings.Contains(err.Error(), class) {
			t.Errorf("%.30s: got %.200v, want %s", ddl, err, class)
		}
	}
}

func TestParseSchema(t *testing.T) {
	for _, ddl := range []string{`id bigint NOT NULL COMMENT 'it\'s, the key', date date`, "struct<id: long not null, date: date>"} {
		schema, err := types.ParseSchema(ddl)
		if err != nil || schema.String() != "id bigint, date date" || !schema[0].NotNull || schema[1].NotNull {
			t.Errorf("%s: got %#v, %v", ddl, schema, err)
		}
	}
}
