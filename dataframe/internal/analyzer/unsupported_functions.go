package analyzer

import "regexp"

// unsupportedFunctions has the families of functions of Spark and Databricks that Shoal lacks, so that a call is not taken for a typing mistake.
var unsupportedFunctions = []struct {
	pattern, family string
}{
	{`(from|to|schema_of)_xml|xpath(_\w+)?`, "XML"},
	{`(from|to|schema_of)_avro`, "Avro"},
	{`(from|to)_protobuf`, "Protocol Buffers"},
	{`(hll|theta|kll)_\w+|count_min_sketch|approx_top_k\w*`, "sketches"},
	{`collate|collation`, "collations"},
	{`(current|make|to|try_to)_time|time_(diff|trunc)`, "the type TIME"},
	{`st_\w+`, "geospatial types"},
	{`reflect|try_reflect|java_method`, "calling Java"},
	{`unwrap_udt`, "user-defined types"},
	{`ai_\w+|vector_search`, "Databricks' models"},
	{`h3_\w+`, "H3 cells"},
	{`(try_)?secret|list_secrets|is_(account_group_)?member|current_(metastore|recipient)`, "a Databricks account"},
}

// refuseUnsupported fails if a name belongs to one of those families.
func (a *analyzer) refuseUnsupported(name string) {
	for _, group := range unsupportedFunctions {
		if regexp.MustCompile("^(" + group.pattern + ")$").MatchString(name) {
			a.unsupported("the function %s, like all for %s,", name, group.family)
		}
	}
}
