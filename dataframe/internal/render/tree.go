package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// SchemaTree writes a schema as Spark's printSchema does, down to the given depth if that is above 0.
func SchemaTree(schema types.Schema, depth int) string {
	var out strings.Builder
	out.WriteString("root\n")
	writeTree(&out, types.Struct(schema...), " |", depth)
	return out.String()
}

func writeTree(out *strings.Builder, parent types.Type, prefix string, depth int) {
	for i, field := range parent.Fields {
		fmt.Fprintf(out, "%s-- %s: %s", prefix, field.Name, treeName(field.Type))
		switch {
		case parent.Kind == types.KindStruct:
			fmt.Fprintf(out, " (nullable = %t)", !field.NotNull)
		case parent.Kind == types.KindArray:
			fmt.Fprintf(out, " (containsNull = %t)", !field.NotNull)
		case i == 1:
			fmt.Fprintf(out, " (valueContainsNull = %t)", !field.NotNull)
		}
		out.WriteString("\n")
		if depth != 1 {
			writeTree(out, field.Type, prefix+"    |", depth-1)
		}
	}
}

// treeNames has the types that a tree calls otherwise than SQL does.
var treeNames = map[types.Kind]string{
	types.KindByte: "byte", types.KindShort: "short", types.KindInt: "integer", types.KindLong: "long",
	types.KindArray: "array", types.KindMap: "map", types.KindStruct: "struct",
}

func treeName(t types.Type) string { return cmp.Or(treeNames[t.Kind], t.String()) }
