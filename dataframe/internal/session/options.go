package session

import "github.com/shoal-engine/shoal/dataframe/internal/logical"

// Options are what the caller of one statement asks for, beyond the statement itself.
type Options struct {
	Text  string // the SQL as the user wrote it, if it has no parameters
	Label string // names the statement to those who watch it, as its caller chose
	// Description stands in for a missing Label. It may hold secrets.
	Description string
	Visibility  Visibility
	// Tracker is set once the statement runs. A statement that is given one counts as part of that tracker's statement.
	Tracker Tracker
	// DefaultNamespace is where unqualified names are looked up. If it is empty, the statement takes the session's current one.
	DefaultNamespace string
	Commit           CommitOptions
	Checks
}

// CommitOptions apply to the commit of a statement that changes a transactional table.
type CommitOptions struct {
	// App, if set, makes the statement do nothing if the application has already reached this version.
	App *AppVersion
	// After, if set, is the version that App must still be at. A negative one stands for none.
	After        *int64
	Expectations []Expectation
	UserMetadata string
	Retry        bool // run again after any conflict
}

// AppVersion is the position of an application that writes exactly once. It is committed with the rows.
type AppVersion struct {
	AppID   string
	Version int64
}

// Expectation is a boolean aggregate that the written rows must make true.
type Expectation struct {
	Name      string
	Condition *logical.Term
}

// Checks restrict what a statement may do. A backfill sets them on the statements of its job.
type Checks struct {
	// Guard, if set, sees each analyzed plan before it is optimized, and may refuse it.
	Guard func(st *Statement, n *logical.Node) error
	// Interval, if set, is a condition that each row which an UPDATE or a MERGE changes must pass,
	// both before and after the change.
	Interval *logical.Term
}

// Checked is embedded in the public types that start statements. It lets Shoal's other public
// packages set their Checks through [SetChecks], without adding to the public API.
type Checked struct{ checks Checks }

func (c *Checked) setChecks(checks Checks) { c.checks = checks }

// SetChecks applies checks to the statements of a frame or a table.
func SetChecks(target interface{ setChecks(Checks) }, checks Checks) { target.setChecks(checks) }

// ChecksOf returns the checks that [SetChecks] has stored.
func ChecksOf(c Checked) Checks { return c.checks }
