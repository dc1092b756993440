package store_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"

	"github.com/shoal-engine/shoal/io/store"
)

// Of the writers that create one path exclusively, one wins. Every commit rests on that.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path, err := store.Canonical(dir + "/log/0") // or, with its driver imported, s3://bucket/log/0
	if err != nil {
		log.Fatal(err)
	}

	for _, writer := range []string{"first", "second"} {
		if err := store.WriteFile(ctx, store.Default, path, []byte(writer), store.Exclusive); errors.Is(err, fs.ErrExist) {
			fmt.Println(writer, "lost")
		}
	}
	text, err := store.ReadFile(ctx, store.Default, path)
	fmt.Println(string(text), err)
	// Output:
	// second lost
	// first <nil>
}
