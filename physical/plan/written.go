package plan

import (
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// WrittenFile is a whole, durable file that a Write has made.
type WrittenFile struct {
	Path      string // below Write.Dir, not escaped as a URL: "day=2024-01-31/PREFIX-0000000-0000012-ATTEMPT.snappy.parquet"
	Size      int64
	Rows      int64
	Partition []vector.Value // one for each of Write.PartitionBy; an empty string is NULL, as in Spark
	Columns   []format.ColumnSummary
}
