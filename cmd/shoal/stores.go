package main

import (
	_ "github.com/shoal-engine/shoal/io/database/postgres" // the formats jdbc and postgresql

	// The object stores that paths may name. Google's is linked only with -tags gcs.
	_ "github.com/shoal-engine/shoal/io/store/azure"
	_ "github.com/shoal-engine/shoal/io/store/gcs"
	_ "github.com/shoal-engine/shoal/io/store/https"
	_ "github.com/shoal-engine/shoal/io/store/s3"
)
