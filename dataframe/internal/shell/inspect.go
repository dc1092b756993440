// Package shell holds what the command line and the notebook need beyond running statements:
// describing how a table is laid out in files, and dry runs of scripts. Package dataframe gives
// these their public names.
package shell

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Inspection says what a folder or a table holds, and how that is laid out in files.
type Inspection struct {
	Format     string
	Schema     types.Schema
	Rows       int64
	Files      int
	Bytes      int64
	TargetSize int64        // the setting write.target_file_size
	Sizes      []SizeBucket // from the smallest file's to the largest's
	Partitions int          // 1 for a table that has no partition columns
	Fragmented []Fragmented // the worst first
}

// SizeBucket counts the files that are smaller than Below, and at least half as large. The first has all the tiny ones.
type SizeBucket struct {
	Below int64
	Files int
	Bytes int64
}

// BucketSizes makes a histogram of file sizes, from the smallest file's bucket to the largest's.
func BucketSizes(sizes []int64) []SizeBucket {
	const tinyBits = 12
	var buckets []SizeBucket
	for _, size := range sizes {
		bucket := max(bits.Len64(uint64(size))-tinyBits, 0)
		for len(buckets) <= bucket {
			buckets = append(buckets, SizeBucket{Below: 1 << (tinyBits + len(buckets))})
		}
		buckets[bucket].Files++
		buckets[bucket].Bytes += size
	}
	for len(buckets) > 0 && buckets[0].Files == 0 {
		buckets = buckets[1:]
	}
	return buckets
}

// Fragmented is a partition with a small-files problem: four or more files below half the target size.
type Fragmented struct {
	Partition  string // as "day=2024-01-31/region=north", or "" for the whole table
	SmallFiles int
	SmallBytes int64
}

// InspectFiles describes the files of a scan. It leaves Schema and Rows to the caller.
func InspectFiles(st *session.Statement, node *logical.Node) *Inspection {
	const tooMany = 4
	scan := node.Op.(*logical.Files)
	in := &Inspection{
		Format:     cmp.Or(scan.Table.Format, scan.Format),
		Files:      len(scan.Files),
		TargetSize: settings.TargetFileSize.Get(st.Settings),
	}
	partitions := map[string]Fragmented{}
	var sizes []int64
	for _, file := range scan.Files {
		in.Bytes += file.Size
		sizes = append(sizes, file.Size)
		name := table.PartitionName(node, file, st.Functions.Zone)
		p := partitions[name]
		p.Partition = name
		if file.Size < in.TargetSize/2 {
			p.SmallFiles++
			p.SmallBytes += file.Size
		}
		partitions[p.Partition] = p
	}
	in.Sizes = BucketSizes(sizes)
	in.Partitions = len(partitions)
	for _, p := range partitions {
		if p.SmallFiles >= tooMany {
			in.Fragmented = append(in.Fragmented, p)
		}
	}
	slices.SortFunc(in.Fragmented, func(a, b Fragmented) int {
		return cmp.Or(b.SmallFiles-a.SmallFiles, strings.Compare(a.Partition, b.Partition))
	})
	return in
}

// String is the text of shoal inspect.
func (in *Inspection) String() string {
	const barWidth, mostListed = 40, 20
	var b strings.Builder
	fmt.Fprintf(&b, "Format      %s\nRows        %d\nFiles       %d, %s\nPartitions  %d\n\nColumns\n",
		in.Format, in.Rows, in.Files, settings.FormatSize(in.Bytes), in.Partitions)
	width, tallest := 0, 1
	for _, f := range in.Schema {
		width = max(width, len([]rune(f.Name)))
	}
	for _, f := range in.Schema {
		fmt.Fprintf(&b, "  %-*s  %s\n", width, f.Name, f.Type)
	}
	for _, bucket := range in.Sizes {
		tallest = max(tallest, bucket.Files)
	}
	b.WriteString("\nFile sizes\n")
	for _, bucket := range in.Sizes {
		bar := strings.Repeat("█", (bucket.Files*barWidth+tallest-1)/tallest)
		line := fmt.Sprintf("  below %8s  %7d  %s", settings.FormatSize(bucket.Below), bucket.Files, bar)
		fmt.Fprintln(&b, strings.TrimRight(line, " "))
	}
	if len(in.Fragmented) == 0 {
		return b.String() + "\nNo partition has a small-files problem.\n"
	}
	fmt.Fprintf(&b, "\nSmall files (below %s) in %d of %d partitions\n",
		settings.FormatSize(in.TargetSize/2), len(in.Fragmented), in.Partitions)
	for _, p := range in.Fragmented[:min(len(in.Fragmented), mostListed)] {
		fmt.Fprintf(&b, "  %7d files  %9s  %s\n",
			p.SmallFiles, settings.FormatSize(p.SmallBytes), cmp.Or(p.Partition, "(the whole table)"))
	}
	if more := len(in.Fragmented) - mostListed; more > 0 {
		fmt.Fprintf(&b, "  and %d more\n", more)
	}
	if table.IsTransactional(in.Format) {
		return b.String() + "OPTIMIZE merges them.\n"
	}
	return b.String() + "Overwriting the folder with its own rows merges them.\n"
}
