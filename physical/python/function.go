// Package python runs PySpark's user-defined functions in worker processes.
//
// A [Function] is plain data, so it travels to executors inside a plan. A [Call] binds a function to the columns
// of one use, and borrows a worker from the [Pool] for each batch or stream of batches. A worker is a Python process
// that runs the package in the folder shoal_worker. It exchanges Arrow batches over its standard input and output,
// and serves only the [Session] that started it. protocol.go describes the messages.
package python

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// EvalType is PySpark's number for the way in which a function takes and gives its data.
type EvalType int32

// Kind is the role that a function plays in a query.
type Kind uint8

// The kinds of functions.
const (
	Scalar       Kind = iota // gives a value for each row
	Aggregate                // gives a value for each group or window frame
	PartitionMap             // turns the batches of a partition into other batches
	GroupMap                 // turns each group's rows into other rows
	CogroupMap               // does so for the groups of two inputs
	Table                    // is a table function
)

// kinds lists the evaluation types that the worker implements.
var kinds = map[EvalType]Kind{
	100: Scalar, 101: Scalar, 200: Scalar, 204: Scalar, 250: Scalar, 251: Scalar,
	202: Aggregate, 252: Aggregate,
	205: PartitionMap, 207: PartitionMap,
	201: GroupMap, 209: GroupMap, 215: GroupMap, 216: GroupMap,
	206: CogroupMap, 210: CogroupMap,
	300: Table, 301: Table, 302: Table,
}

// Definition is a function as a PySpark client sends it.
type Definition struct {
	Name     string
	EvalType EvalType
	Pickle   []byte
	Version  string // of the Python that made the pickle, as in "3.12"
	// Result is a struct for a function that gives rows. It is types.Null for a table function that has
	// an analyze method in place of a declared schema.
	Result   types.Type
	Volatile bool // the user has marked it as nondeterministic
}

// Function is a definition that a session has accepted. It never changes, so a use that differs makes a copy.
type Function struct {
	Definition
	Session *Session
	Digest  string // of the definition

	// Keywords has an entry for each argument of a call: the name by which it is passed, or nothing.
	Keywords []string
	// Analysis is the pickled result of a table function's analyze method, which its constructor may take.
	Analysis []byte
}

// ErrNoPython is the error of a server that was given no interpreter.
var ErrNoPython = fault.New("PYTHON_NOT_AVAILABLE",
	"this server runs no Python functions; start it with --python and the path of a Python that has pyspark, pyarrow and pandas")

// Define accepts a function for the session. A nil session has no Python, and refuses.
func (s *Session) Define(definition Definition) (*Function, error) {
	if s == nil {
		return nil, ErrNoPython
	}
	if _, known := kinds[definition.EvalType]; !known {
		return nil, fault.Unsupported("%s, a Python function of the evaluation type %d,", definition.Name, definition.EvalType)
	}
	digest := sha256.New()
	fmt.Fprintln(digest, definition.EvalType, definition.Result, definition.Volatile)
	digest.Write(definition.Pickle)
	return &Function{Definition: definition, Session: s, Digest: hex.EncodeToString(digest.Sum(nil)[:12])}, nil
}

// Kind is the function's role.
func (f *Function) Kind() Kind { return kinds[f.EvalType] }

// WithKeywords returns the function for a call that passes its arguments by these names.
func (f *Function) WithKeywords(keywords []string) *Function {
	call := *f
	call.Keywords = keywords
	return &call
}
