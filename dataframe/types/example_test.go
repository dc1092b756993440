package types_test

import (
	"fmt"
	"log"

	"github.com/shoal-engine/shoal/dataframe/types"
)

func ExampleParseSchema() {
	schema, err := types.ParseSchema("id BIGINT, prices ARRAY<DECIMAL(18,2)>")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(schema.Names(), schema[1].Type.Equal(types.Array(types.Decimal(18, 2))))
	// Output: [id prices] true
}
