package sparkconnect

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/internal/fault"
)

// remoteTable is a table on the server that is about to be overwritten.
type remoteTable struct {
	name     []string
	provider string // its format in lower case, or empty if there is no such table
}

func (b *backend) describeTable(st *session.Statement, name []string) (remoteTable, error) {
	name = qualified(st, name)
	t := remoteTable{name: name}
	_, details, err := b.collect(st, sqlOf("DESCRIBE TABLE EXTENDED "+sparksql.Name(name...)))
	if fault.HasClass(err, "TABLE_OR_VIEW_NOT_FOUND") {
		return t, nil
	}
	t.provider = "unknown"
	for _, row := range details { // the last counts, as a column may have this name too
		if row[0].Text == "Provider" {
			t.provider = strings.ToLower(row[1].Text)
		}
	}
	return t, err
}

// commitsAtomically reports whether the table's format makes an overwrite safe by itself.
func (t remoteTable) commitsAtomically() bool {
	return slices.Contains([]string{"delta", "iceberg", "hudi"}, t.provider)
}

// rows reads the table. It is nil if there is none.
func (t remoteTable) rows() *relation {
	if t.provider == "" {
		return nil
	}
	return tableNamed(sparksql.Name(t.name...), nil)
}

func trialName() string { return "shoal_trial_" + strings.ToLower(rand.Text()) }

// trialWriteFolder makes a write's files once in a hidden subfolder, which the overwrite then deletes with the old files.
func (b *backend) trialWriteFolder(st *session.Statement, trial writeOperation) error {
	if overwritesDynamically(st, &trial) {
		return nil // Spark itself then writes before it deletes, and would leave the subfolder
	}
	trial.Path = strings.TrimRight(trial.Path, "/") + "/_" + trialName()
	return b.sendWrite(st, &trial)
}

// trialWriteTable makes a write's files once in a table of their own.
func (b *backend) trialWriteTable(st *session.Statement, t remoteTable, trial writeOperation) error {
	trial.Options = maps.Clone(trial.Options)
	delete(trial.Options, "path")
	method := trial.Table.SaveMethod
	return b.withTrialTable(st, t, method == insertInto, func(name string) error {
		trial.Table = &pb.WriteOperation_SaveTable{TableName: name, SaveMethod: method}
		return b.sendWrite(st, &trial)
	})
}

// withTrialTable lends try a name beside a table of plain files. With alike, that is the name of an empty table
// of the same definition. It does nothing for other tables, such as a database's, whose likeness would be the table itself.
func (b *backend) withTrialTable(st *session.Statement, t remoteTable, alike bool, try func(name string) error) error {
	if !slices.Contains([]string{"parquet", "csv", "json", "orc", "avro", "text", "xml", "hive"}, t.provider) {
		return nil
	}
	name := sparksql.Name(append(slices.Clone(t.name[:len(t.name)-1]), trialName())...)
	defer func() {
		_, _, _ = b.collect(uninterrupted(st), sqlOf("DROP TABLE IF EXISTS "+name+" PURGE")) // one that stays shows what it is
	}()
	if alike {
		if _, _, err := b.collect(st, sqlOf("CREATE TABLE "+name+" LIKE "+sparksql.Name(t.name...))); err != nil {
			return err
		}
	}
	return try(name)
}
