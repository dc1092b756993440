package delta

import (
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/internal/fault"
)

const (
	identityPrefix   = "delta.identity."
	identityStart    = identityPrefix + "start"
	identityStep     = identityPrefix + "step"
	identityExplicit = identityPrefix + "allowExplicitInsert"
	identityMark     = identityPrefix + "highWaterMark"
)

// Identity describes a column that numbers new rows: each value is Start plus a multiple of Step.
// The column's metadata also has a high-water mark, the furthest value that has been given out.
type Identity struct {
	Start, Step  int64
	AllowsValues bool // a write may give values of its own, which do not move the mark
}

// Identity is nil for an ordinary column.
func (c *Column) Identity() *Identity {
	if c.Metadata[identityStep] == nil {
		return nil
	}
	get := func(key string) gjson.Result { return gjson.ParseBytes(c.Metadata[key]) }
	return &Identity{get(identityStart).Int(), get(identityStep).Int(), get(identityExplicit).Bool()}
}

// SetIdentity makes a new column an identity column.
func (c *Column) SetIdentity(identity Identity) {
	c.set(identityStart, strconv.AppendInt(nil, identity.Start, 10))
	c.set(identityStep, strconv.AppendInt(nil, identity.Step, 10))
	c.set(identityExplicit, strconv.AppendBool(nil, identity.AllowsValues))
}

// hasReached reports whether an identity column's mark is at a value or past it.
func (c *Column) hasReached(value int64) bool {
	mark := gjson.ParseBytes(c.Metadata[identityMark])
	return mark.Exists() && (mark.Int() == value || mark.Int() > value == (c.Identity().Step > 0))
}

// NextIdentity gives an identity column's first free value, or with skip a later one.
func (c *Column) NextIdentity(skip int64) (int64, error) {
	identity, steps := c.Identity(), big.NewInt(skip)
	if identity.Step == 0 {
		return 0, fault.New("DELTA_IDENTITY_COLUMNS_ILLEGAL_STEP", "the step of the identity column %q cannot be 0", c.Name)
	}
	if c.hasReached(identity.Start) {
		// Another engine may have left a mark that lies between two values.
		used := big.NewInt(gjson.ParseBytes(c.Metadata[identityMark]).Int())
		used.Sub(used, big.NewInt(identity.Start))
		used.Quo(used, big.NewInt(identity.Step))
		steps.Add(steps, used.Add(used, big.NewInt(1)))
	}
	return c.identityAfter(identity.Start, steps)
}

func (c *Column) identityAfter(from int64, steps *big.Int) (int64, error) {
	value := new(big.Int).Mul(steps, big.NewInt(c.Identity().Step))
	if !value.Add(value, big.NewInt(from)).IsInt64() {
		return 0, fault.New("ARITHMETIC_OVERFLOW", "the identity column %q has run out of values", c.Name)
	}
	return value.Int64(), nil
}

// UseIdentities moves the mark of a column of an edited definition over count values, from first on.
func (c *Column) UseIdentities(first, count int64) error {
	last, err := c.identityAfter(first, big.NewInt(count-1))
	if err == nil && !c.hasReached(last) {
		c.set(identityMark, strconv.AppendInt(nil, last, 10))
	}
	return err
}

// KeepIdentityMarks takes over the marks of present that are further than those of d, which is
// an earlier definition of the same table. A restored table then gives out no value a second time.
func (d *Definition) KeepIdentityMarks(present *Definition) {
	for _, c := range d.Columns {
		now := present.Columns.findPhysical([]string{c.PhysicalName()})
		if c.Identity() == nil || now == nil || !reflect.DeepEqual(c.Identity(), now[0].Identity()) {
			continue
		}
		if mark := now[0].Metadata[identityMark]; mark != nil && !c.hasReached(gjson.ParseBytes(mark).Int()) {
			c.set(identityMark, mark)
		}
	}
}

// movedMarks returns the identity columns, as a commit left them, whose marks differ from those of d.
// ok is false if the commit has changed anything else about the table's definition.
func (d *Definition) movedMarks(winner *commit) (moved Columns, ok bool) {
	after := Definition{Protocol: d.Protocol, Metadata: *winner.metadata}
	if winner.protocol != nil || after.interpret("") != nil || len(after.Columns) != len(d.Columns) {
		return nil, false
	}
	for i, c := range after.Columns {
		if !slices.Equal(c.Metadata[identityMark], d.Columns[i].Metadata[identityMark]) {
			moved = append(moved, c)
		}
	}
	before, now := d.Metadata, after.Metadata
	isSame := before.ID == now.ID && before.Name == now.Name && before.Description == now.Description &&
		slices.Equal(before.PartitionColumns, now.PartitionColumns) && maps.Equal(before.Configuration, now.Configuration)
	return moved, len(moved) > 0 && isSame && schemaWithoutMarks(d.Columns) == schemaWithoutMarks(after.Columns)
}

func schemaWithoutMarks(columns Columns) string {
	columns = columns.Clone()
	for _, c := range columns {
		delete(c.Metadata, identityMark)
	}
	return columns.schemaString()
}

// checkMetadata holds the transaction against a commit that has changed the table's metadata.
// Every insert into a table with an identity column does that, and most transactions need not care.
func (tx *Transaction) checkMetadata(winner *commit) ConflictKind {
	moved, onlyMarks := tx.Base.movedMarks(winner)
	// A replacement of the table by one just like it also changes only the marks, but it takes them back.
	if !onlyMarks || slices.ContainsFunc(moved, func(c *Column) bool { return c.Metadata[identityMark] == nil }) {
		return MetadataChanged
	}
	for _, c := range moved {
		// A new definition would put the mark back, unless its own values lie beyond it.
		if first, usesValues := tx.FirstIdentities[c.Name]; tx.Definition != nil && (!usesValues || c.hasReached(first)) {
			return ConcurrentIdentity
		}
	}
	return ""
}
