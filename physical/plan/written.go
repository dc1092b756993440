package plan

import (
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// WrittenFile is a whole, durable file that a Write has made.
type WrittenFile struct {
	// Path is below Write.Dir, and not escaped as a URL: "day=2024-01-31/PREFIX-0000000-0000012-ATTEMPT.snappy.parquet".
	Path      string                 `json:"path"`
	Size      int64                  `json:"size"`
	Rows      int64                  `json:"rows"`
	Partition []vector.Value         `json:"-"` // one for each of Write.PartitionBy; an empty string is NULL, as in Spark
	Columns   []format.ColumnSummary `json:"-"`
}
