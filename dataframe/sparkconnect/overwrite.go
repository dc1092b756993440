package sparkconnect

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Spark overwrites plain files by deleting them first, and its protocol cannot move or swap files. So all that
// can fail is done once before: the rows are computed and kept, and written to a place where they harm nothing.

// computeFirst has the executors keep a relation's rows. Spark's overwrite deletes before it computes,
// so that a query which fails, or reads its own target, would otherwise lose the old rows.
func (b *backend) computeFirst(st *catalog.Statement, r *relation) (computed *relation, forget func(), err error) {
	kept := new(cachedRelation)
	err = b.send(st, planMessage{Command: &commandMessage{Checkpoint: &checkpoint{Relation: r, Local: true, Eager: true}}}, func(response protoreflect.Message) error {
		kept.ID += field(response, "checkpoint_command_result", "relation", "relation_id").String()
		return nil
	})
	return &relation{Cached: kept}, func() {
		_ = b.send(st, planMessage{Command: &commandMessage{Forget: &forgetCached{kept}}}, ignore) // else Close frees it
	}, err
}

// uninterrupted is for the overwrite itself, which would lose the old rows and the new if it were cancelled.
func uninterrupted(st *catalog.Statement) *catalog.Statement {
	final := *st
	final.Context = context.WithoutCancel(st.Context)
	return &final
}

func trialName() string { return "shoal_trial_" + strings.ToLower(rand.Text()) }

// rehearse makes a write's files once elsewhere.
func (b *backend) rehearse(st *catalog.Statement, w command.Write, trial writeOperation) error {
	send := func() error { return b.send(st, planMessage{Command: &commandMessage{Write: &trial}}, ignore) }
	if trial.Table != nil {
		trial.Options = maps.Clone(trial.Options)
		delete(trial.Options, "path")
		return b.withTrialTable(st, w.Table, w.ByPosition, func(name string) error {
			trial.Table = &saveTable{Name: name, Method: trial.Table.Method}
			return send()
		})
	}
	mode, given := trial.Options["partitionoverwritemode"]
	if !given {
		mode = settings.PartitionOverwrite.Get(st.Settings)
	}
	if strings.EqualFold(mode, "dynamic") && len(trial.PartitionBy) > 0 { // then Spark itself writes before it deletes
		return nil
	}
	trial.Path = strings.TrimRight(trial.Path, "/") + "/_" + trialName() // hidden, and deleted with the old files
	return send()
}

// withTrialTable lends try a name beside a table of plain files, with alike that of an empty table of the same
// definition. It does nothing where there is no table, or its format commits atomically.
func (b *backend) withTrialTable(st *catalog.Statement, table []string, alike bool, try func(name string) error) error {
	_, details, err := b.collect(st, sqlOf("DESCRIBE TABLE EXTENDED "+sparksql.Name(table...)))
	if hasClass(err, "TABLE_OR_VIEW_NOT_FOUND") {
		return nil
	}
	isPlain := false
	for _, row := range details { // the last counts, as a column may have this name too
		if row[0].Text == "Provider" {
			isPlain = slices.Contains([]string{"parquet", "csv", "json", "orc", "avro", "text", "xml", "hive"}, strings.ToLower(row[1].Text))
		}
	}
	if !isPlain {
		return err
	}
	name := sparksql.Name(append(slices.Clone(table[:len(table)-1]), trialName())...)
	defer func() { _, _, _ = b.collect(uninterrupted(st), sqlOf("DROP TABLE IF EXISTS "+name+" PURGE")) }() // one that stays shows what it is
	if alike {
		if _, _, err := b.collect(st, sqlOf("CREATE TABLE "+name+" LIKE "+sparksql.Name(table...))); err != nil {
			return err
		}
	}
	return try(name)
}
