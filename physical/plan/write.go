package plan

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// Write stores its input as files under Dir. It is a plan's root, and yields no rows: the files
// are in the report, and count only once the caller has committed them. It writes no empty file.
type Write struct {
	Format      string
	Options     format.Options
	Dir         string
	Prefix      string // starts each file's name, and is unique to the statement
	PartitionBy []int  // these columns become key=value folders, and stay out of the files
	TargetSize  int64
	Compression string
	Stored      types.Schema // the input's columns with the names and field ids to write; nil keeps the node's Schema

	// Copies go into the new files as bytes. If there are any, the input has a last column that Stored lacks. It is
	// NULL in an ordinary row, and otherwise the index of the copy that the row stands for.
	Copies []CopiedChunk

	Ordered     bool // the input is sorted, and the files, by name, must keep the order
	FilePerUnit bool // each unit of the stage writes one file for each table partition, whatever its size

	// A cluster sets these, because its tasks cannot share an open file. A task's remainders are the rows that it has
	// left over after filling whole files. Under Ordered, all its rows count as remainders.
	KeepsRemainders bool // the remainders, already encoded, become the task's shuffle output
	PacksRemainders bool // the input is such output, to be packed into files
}

// CopiedChunk is encoded rows of an existing file, such as a Parquet row group, that a Write takes over unchanged.
type CopiedChunk struct {
	From      format.Split
	Partition []vector.Value // one for each of Write.PartitionBy
}
