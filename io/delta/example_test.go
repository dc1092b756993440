package delta_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
)

// A program creates a table of a Parquet file that its own engine writes, and reads the log back.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "orders")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	table, err := delta.Open(store.Default, dir)
	if err != nil {
		log.Fatal(err)
	}

	definition := table.Empty().Edit()
	definition.Columns = delta.ColumnsOf(types.Schema{{Name: "id", Type: types.Long}})
	if err := definition.Settle(nil); err != nil {
		log.Fatal(err)
	}
	file := &delta.File{Path: "part-0.parquet", Size: 1024}
	create := &delta.Transaction{Base: table.Empty(), Definition: definition, Add: []*delta.File{file}, Operation: "CREATE TABLE"}
	if _, err := table.Commit(ctx, create); err != nil {
		log.Fatal(err)
	}

	snapshot, err := table.Latest(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(snapshot.Version, snapshot.Columns.Schema(), snapshot.Files[0].Path)
	// Output: 0 id bigint part-0.parquet
}
