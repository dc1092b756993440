package delta

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

// declareComputed records that a new table's column is a generated or an identity column.
func declareComputed(c *deltalog.Column, declared sql.ColumnDefinition, partitionBy []string) error {
	c.SetText(deltalog.GenerationKey, declared.Generated)
	identity := declared.Identity
	switch {
	case identity != nil && declared.Generated != "", declared.Default != nil && (identity != nil || declared.Generated != ""):
		return fault.New("INVALID_SQL_SYNTAX", "the column %q can have only one of DEFAULT, GENERATED AS and IDENTITY", c.Name)
	case identity == nil:
		return nil
	case c.Type.Kind != types.KindLong:
		return fault.New("DELTA_IDENTITY_COLUMNS_UNSUPPORTED_DATA_TYPE", "the identity column %q must be a BIGINT", c.Name)
	case slices.ContainsFunc(partitionBy, func(name string) bool { return strings.EqualFold(name, c.Name) }):
		return fault.New("DELTA_IDENTITY_COLUMNS_PARTITION_NOT_SUPPORTED", "cannot partition by the identity column %q", c.Name)
	}
	c.SetIdentity(deltalog.Identity(*identity))
	_, err := c.NextIdentity(0)
	return err
}

func isComputed(c *deltalog.Column) bool {
	return c.Text(deltalog.GenerationKey) != "" || c.Identity() != nil
}

// hasFixedType reports whether a top-level column is computed, or a generated column is computed from it.
// With another type, the present rows might no longer agree with the expression.
func (tx *transaction) hasFixedType(c *deltalog.Column) bool {
	inputs, err := tx.change().GenerationInputs()
	return isComputed(c) || err != nil || slices.Contains(inputs, c.Name)
}

// identitiesLeftPerLoss is how many values a statement skips for each time that others have taken its own.
// Appends can use those while it runs again, so a long MERGE finishes beside them.
const identitiesLeftPerLoss = 1 << 24

// NextIdentity implements [table.Sequencer].
func (tx *transaction) NextIdentity(column string) (int64, error) {
	columns := tx.definition.Columns
	return columns[columns.Index(column)].NextIdentity(tx.identityLosses * identitiesLeftPerLoss)
}

// UseIdentities implements [table.Sequencer].
func (tx *transaction) UseIdentities(column string, first, count int64) error {
	if count == 0 {
		return nil
	}
	d := tx.definition.Edit()
	if err := d.Columns[d.Columns.Index(column)].UseIdentities(first, count); err != nil {
		return err
	}
	if tx.log.FirstIdentities == nil {
		tx.log.FirstIdentities = map[string]int64{}
	}
	if _, hasUsedSome := tx.log.FirstIdentities[column]; !hasUsedSome {
		tx.log.FirstIdentities[column] = first
	}
	tx.reusable = nil // Another attempt needs other values.
	tx.redefine(d)
	return d.Settle(d)
}
