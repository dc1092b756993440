package sparkconnect

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/internal/fault"
)

const overwriteUnfinished = "OVERWRITE_UNFINISHED"

// safetyCopy is a hidden folder beside the target of an overwrite, which holds the new rows until the target does.
//
//	rows/N/                             the rows that attempt N computed, as Parquet
//	ready/v1-N-FINGERPRINT-INPUTS/      written after them, so it says that they are complete
type safetyCopy struct {
	target string // as messages name it
	folder string
}

// attempt is one run of an overwrite whose rows are stored whole.
type attempt struct {
	number      int
	fingerprint string
	inputs      inputs
}

// inputs says what a query reads, and so whether it can run again once its target is damaged.
type inputs string

const (
	otherInputsOnly inputs = "others"
	targetOnly      inputs = "target"
	targetAndOthers inputs = "both"
)

func safetyCopyIn(parent, name, target string) safetyCopy {
	// Spark takes a folder with = in its name for a partition, even if the name starts with _.
	return safetyCopy{target: target, folder: parent + "/_shoal_overwrite_" + strings.ReplaceAll(name, "=", "-")}
}

// folderCopy places the copy for a folder in that folder's parent, since Spark deletes all that is inside.
func folderCopy(path string) (safetyCopy, error) {
	path = strings.TrimRight(path, "/")
	slash := strings.LastIndex(path, "/")
	if slash < 0 {
		return safetyCopyIn(".", path, strconv.Quote(path)), nil
	}
	if strings.HasSuffix(path[:slash], ":/") {
		return safetyCopy{}, fault.New("UNSUPPORTED_OVERWRITE",
			"%q is a whole bucket, so there is no place beside it to keep the new rows safe; write to a folder in it", path)
	}
	return safetyCopyIn(path[:slash], path[slash+1:], strconv.Quote(path)), nil
}

// tableCopy places the copy for a table in its database's folder, where it is found even if the table has been dropped.
func (b *backend) tableCopy(st *session.Statement, table []string) (safetyCopy, error) {
	database, name := table[:len(table)-1], table[len(table)-1]
	if len(database) == 0 {
		_, current, err := b.collect(st, sqlOf("SELECT current_database()"))
		if err != nil {
			return safetyCopy{}, err
		}
		database = []string{current[0][0].Text}
	}
	_, details, err := b.collect(st, sqlOf("DESCRIBE DATABASE "+sparksql.Name(database...)))
	if err != nil {
		return safetyCopy{}, err
	}
	for _, row := range details {
		if row[0].Text == "Location" && row[1].Text != "" {
			return safetyCopyIn(strings.TrimRight(row[1].Text, "/"), strings.ToLower(name), "the table "+strconv.Quote(name)), nil
		}
	}
	return safetyCopy{}, fault.New("UNSUPPORTED_OVERWRITE",
		"the database of %q has no location in which to keep the new rows safe; use a Delta table", name)
}

func (c safetyCopy) rowsOf(a *attempt) string { return fmt.Sprintf("%s/rows/%d", c.folder, a.number) }

// blocks is the error for a change to the target that would be undone, or would hide the damage.
func (c safetyCopy) blocks(a *attempt) error {
	return fault.New(overwriteUnfinished, "another overwrite of %s has not finished, so its rows may be incomplete. "+
		"All of that overwrite's rows are safe, as Parquet in %s. Run the same statement again to finish it, or delete %s to give it up",
		c.target, c.rowsOf(a), c.folder)
}

var readyMarker = regexp.MustCompile(`/ready/v1-(\d+)-(\w+)-(\w+)/[^/]+$`)

// unfinished finds the last attempt that has stored its rows. It is nil if the last overwrite ended well.
func (b *backend) unfinished(st *session.Statement, c safetyCopy) (last *attempt, err error) {
	markers, err := b.list(st, escapeGlob(c.folder+"/ready"))
	for path := range markers {
		parts := readyMarker.FindStringSubmatch(path)
		if parts == nil {
			return nil, fault.New(overwriteUnfinished, "%s is of an overwrite by a newer Shoal; finish it with that one", path)
		}
		number, _ := strconv.Atoi(parts[1]) // the pattern has matched digits
		if last == nil || number > last.number {
			last = &attempt{number: number, fingerprint: parts[2], inputs: inputs(parts[3])}
		}
	}
	return last, err
}

// checkFinished refuses to add rows that finishing an earlier overwrite would remove.
// A user who cannot see the copy's folder may still append, so only a copy that is found is an error.
func (b *backend) checkFinished(st *session.Statement, c safetyCopy) error {
	if earlier, _ := b.unfinished(st, c); earlier != nil {
		return c.blocks(earlier)
	}
	return nil
}

// store writes an attempt's rows, and then the marker that says they are complete.
func (b *backend) store(st *session.Statement, c safetyCopy, a attempt, rows *relation) error {
	err := b.sendWrite(st, replacing(c.rowsOf(&a), rows))
	if err == nil {
		marker := fmt.Sprintf("%s/ready/v1-%d-%s-%s", c.folder, a.number, a.fingerprint, a.inputs)
		err = b.sendWrite(st, replacing(marker, sqlOf("SELECT true AS ready")))
	}
	if err != nil && st.Context.Err() == nil {
		return fault.New("UNSUPPORTED_OVERWRITE",
			"%s is left as it was, because the new rows cannot be kept safe in %s: %w", c.target, c.folder, err)
	}
	return err
}

// discard empties the copy's folder once the target is complete. The markers go first, so that none outlasts its rows.
//
// Without a marker, running the statement again would apply it a second time. So no failure here may ask for that,
// and rows that stay behind are no error: they are hidden, and the next overwrite deletes them.
func (b *backend) discard(st *session.Statement, c safetyCopy) error {
	if err := b.emptyFolder(st, c.folder+"/ready"); err != nil {
		return fault.New(overwriteUnfinished, "%s has all its new rows, but their copy could not be deleted. "+
			"Delete %s, or other writes may be refused. The cause: %w", c.target, c.folder, err)
	}
	_ = b.emptyFolder(st, c.folder)
	return nil
}

// emptyFolder overwrites a folder with no rows, since the protocol cannot delete. A partitioned write of none makes no file.
func (b *backend) emptyFolder(st *session.Statement, path string) error {
	nothing := replacing(path, sqlOf("SELECT 0 AS a, 0 AS p LIMIT 0"))
	nothing.PartitionBy = []string{"p"}
	return b.sendWrite(st, nothing)
}

func replacing(path string, rows *relation) *writeOperation {
	options := map[string]string{"partitionOverwriteMode": "static", "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false"}
	return &writeOperation{Input: rows, Format: "parquet", Path: path, Mode: pb.WriteOperation_SAVE_MODE_OVERWRITE, Options: options}
}
