package table

import (
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/physical/plan"
)

// ListedScans returns the scans of files in a plan, each with all its files listed.
func ListedScans(root *logical.Node) (scans []*logical.Node, err error) {
	root.Walk(func(n *logical.Node) {
		if _, isScan := n.Op.(*logical.Files); isScan && err == nil {
			n, err = logical.ListFiles(n)
			scans = append(scans, n)
		}
	})
	return scans, err
}

// PartitionName names the partition of one of a scan's files, as in "day=2024-01-31/region=north".
// It is empty if the table has no partition columns.
func PartitionName(scan *logical.Node, file plan.File, zone *time.Location) string {
	parts := make([]string, len(file.Partition))
	for i, source := range scan.Op.(*logical.Files).Sources {
		if source.Origin != plan.FromPartition {
			continue
		}
		formatted := ""
		if value := file.Partition[source.Index]; !value.Null {
			formatted = text.Value(source.Field.Type, value, zone)
		}
		parts[source.Index] = folder.PartitionName(scan.Columns[i].Name, formatted)
	}
	// A file's other constants, which follow its partition values, have no column here.
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}
