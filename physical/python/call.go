package python

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Caller is the statement, and the goroutine, on whose behalf Python runs.
type Caller struct {
	Context   context.Context // when it ends, a busy worker is killed
	Statement int64           // differs from one statement to the next
	Zone      *time.Location
	// Wait, if set, runs each exchange with a worker. It gives up the caller's slot meanwhile, so that a function that
	// sleeps or hangs holds up no other query.
	Wait func(block func())
}

// Layout describes the input of a function that gives rows. Its columns are, in order, the kept ones, the keys and
// the arguments. If there are keys, a last boolean column marks the first row of each group.
type Layout struct {
	Kept int `json:"kept"` // repeated before each row that their row gives, as in a lateral join
	Keys int `json:"keys"`
	// Names has the arguments' column names, for a function that takes them as one table.
	Names []string `json:"names"`
	// TableArguments lists the arguments of a table function that are rows of a table.
	TableArguments []int `json:"table_arguments"`
	// Outer keeps a row that gives no rows, with NULLs for the function's columns.
	Outer bool `json:"outer"`
}

// Call is a function with the columns that one use of it takes and gives. It belongs to one goroutine.
type Call struct {
	function *Function
	caller   Caller
	layout   Layout
	input    *arrow.Schema
	output   types.Schema
	key      string // is equal for calls that may share what a worker has loaded
}

// NewCall prepares a use of the function. It starts no process.
func (f *Function) NewCall(caller Caller, layout Layout, input, output types.Schema) *Call {
	key := fmt.Sprintf("%s %q %x %#v %s → %s", f.Digest, f.Keywords, f.Analysis, layout, input, output)
	return &Call{function: f, caller: caller, layout: layout, input: arrowconv.Schema(input), output: output, key: key}
}

// Apply gives a scalar function's result for each row of args. For an aggregate function, each row has one column:
// an array with a struct of arguments for each row of a group.
func (c *Call) Apply(unit int, args *vector.Batch) (*vector.Vector, error) {
	results, err := c.ask(applyMessage, unit, args)
	if err != nil {
		return nil, err
	}
	if results.Len != args.Len {
		return nil, fault.New("PYTHON_EXCEPTION", "%s gave %d values for %d rows", c.function.Name, results.Len, args.Len)
	}
	return results.Columns[0], nil
}

// ask runs an exchange in which one batch is answered with one batch.
func (c *Call) ask(kind messageKind, unit int, batch *vector.Batch) (*vector.Batch, error) {
	s, err := c.begin(kind, unit, batch)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	answer := vector.NewBatch(c.output)
	for {
		rows, err := s.Next()
		if rows == nil || err != nil {
			return answer, err
		}
		answer = rows
	}
}

// Stream starts a function that gives rows, on one unit. input yields the unit's batches and then nil.
// The caller must close the stream.
func (c *Call) Stream(unit int, input func() (*vector.Batch, error)) (*Stream, error) {
	s, err := c.begin(streamMessage, unit, nil)
	if err == nil {
		s.input = input
	}
	return s, err
}

// begin borrows a worker, and sends it the first message of an exchange.
func (c *Call) begin(kind messageKind, unit int, batch *vector.Batch) (*Stream, error) {
	session := c.function.Session
	w, err := session.pool.borrow(c.caller.Context, session.id, c.caller.Statement)
	if err != nil {
		return nil, err
	}
	s := &Stream{call: c, worker: w}
	w.busy = true
	number, err := s.load()
	if err == nil {
		err = s.sendBatch(header{Kind: kind, Call: number, Unit: uint32(unit)}, batch)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// load describes the call to the worker, unless the worker knows it, and returns its number there.
func (s *Stream) load() (number uint32, err error) {
	c, w, f := s.call, s.worker, s.call.function
	isNewStatement := w.statement != c.caller.Statement
	if isNewStatement {
		w.statement = c.caller.Statement
		clear(w.calls)
	}
	if number, known := w.calls[c.key]; known {
		return number, nil
	}
	number = uint32(len(w.calls))
	w.calls[c.key] = number

	modules := f.Session.allModules()
	request := loadRequest{
		Name: f.Name, EvalType: f.EvalType, Pickle: f.Pickle, Version: f.Version, Keywords: f.Keywords, Analysis: f.Analysis,
		Layout: c.layout, Zone: c.caller.Zone.String(), Modules: modules[min(w.modules, len(modules)):], Forget: isNewStatement,
	}
	w.modules += len(request.Modules)
	if request.Input, err = encodeStream(c.input, nil); err != nil {
		return 0, err
	}
	if request.Output, err = encodeStream(arrowconv.Schema(c.output), nil); err != nil {
		return 0, err
	}
	payload, err := json.Marshal(request)
	if err != nil {
		return 0, err
	}
	return number, s.send(header{Kind: loadMessage, Call: number}, payload)
}
