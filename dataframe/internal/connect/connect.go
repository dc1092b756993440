// Package connect carries out the requests of Spark Connect's clients. It turns their relations and expressions into
// the same [logical.Query] and [logical.Term] as SQL and the Go builder make, and their commands into the same
// statements. Package server has the transport around it.
//
// Each request is one statement, with a [translator] of its own. Start reading at [translator.relation] and
// [translator.term]. Inside the package an error unwinds the request with a panic, as in package analyzer, and
// [Session.run] recovers it.
package connect

import (
	"context"
	"errors"
	"hash/maphash"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/python"
)

// Session is a client's session. It adds to an ordinary session what only Spark Connect has: local data that was sent
// ahead of a plan, and checkpoints. It is safe for concurrent use.
type Session struct {
	state   *session.Session
	options Options
	seed    maphash.Seed // from which each frame gets the seed of its random functions

	uploads       sync.Map // of weak.Pointer[logical.Query], by the hashes of their artifacts
	createdTables sync.Map // has a createdTable for each call of catalog.createTable that has been carried out
	checkpoints   sync.Map // of *logical.Source, by the id that the client was given
}

// Options connect a session with its server.
type Options struct {
	// Cached finds an artifact that the client has sent, by its hash.
	Cached func(hash string) ([]byte, bool)
	// Conf finds one of Spark's settings that the server only stores.
	Conf func(key string) (string, bool)
	// Python runs the client's functions. It is nil if the server has no Python.
	Python *python.Session
}

// Output takes the responses to a request. Its methods are called one at a time.
type Output interface {
	// Schema is called once for a query, before any record. It is not called for a command.
	Schema(spark *pb.DataType, arrow *arrow.Schema) error
	// Record takes some rows, and may keep them.
	Record(arrow.RecordBatch) error
	// Response takes anything else, such as the result of a command. Its ids are not filled in.
	Response(*pb.ExecutePlanResponse) error
}

// NewSession serves a client from the given state, which it gives Spark's defaults.
func NewSession(state *session.Session, options Options) *Session {
	for key, value := range sparkDefaults {
		if _, isChosen := state.Settings()[key]; !isChosen {
			check(state.SetInitial(key, value))
		}
	}
	return &Session{state: state, options: options, seed: maphash.MakeSeed()}
}

// sparkDefaults are the settings that programs which were written for Spark rely on.
var sparkDefaults = map[string]string{
	settings.DefaultFormat.Name: "parquet", settings.OptionDefaults.Name: "spark", settings.FileURIs.Name: "true",
	settings.SuccessMarker.Name: "true",
}

// Close frees the rows that the session keeps.
func (s *Session) Close() {
	query.CacheManagerOf(s.state).Clear()
	for id := range s.checkpoints.Range {
		s.dropCheckpoint(id.(string))
	}
}

// Execute runs a query or a command.
func (s *Session) Execute(ctx context.Context, request *pb.Plan, out Output) error {
	options := session.Options{Description: describe(request)}
	if request.GetCommand().GetMlCommand() != nil {
		// Every PySpark client sends one as it exits, and ignores the refusal. That is no failure to log.
		options.Visibility = session.Hidden
	}
	return s.run(ctx, options, func(t *translator) {
		t.executes = true
		if command := request.GetCommand(); command != nil {
			t.command(command, out)
		} else {
			t.stream(t.query(request.GetRoot()), out)
		}
		t.reportObservations(out)
	})
}

// run does the work of one request.
func (s *Session) run(ctx context.Context, options session.Options, work func(*translator)) error {
	return query.Statement(ctx, s.state, options, func(st *session.Statement) (err error) {
		defer fault.Recover(&err)
		t := newTranslator(s, st)
		defer t.observations.close()
		work(t)
		return nil
	})
}

// stream runs a query, and passes on its rows. The schema waits for the first of them, since until then the statement
// may start again with other types.
func (t *translator) stream(q *logical.Query, out Output) {
	root := must(analyzer.Plan(t.st, q))
	described := logical.Describe(root)
	schema := arrowSchema(described)
	start := sync.OnceValue(func() error { return out.Schema(SchemaMessage(described), schema) })
	must(query.Run(t.st, root, func(batch *vector.Batch) error {
		if err := start(); err != nil {
			return err
		}
		record, err := arrowconv.Record(schema, batch)
		if err != nil {
			return err
		}
		return out.Record(record)
	}))
	check(start())
}

// check ends the request if there is an error.
func check(err error) {
	switch {
	case errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		panic(fault.From(err, "OPERATION_CANCELED"))
	case err != nil:
		panic(fault.From(err, "EXECUTION_FAILED"))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// invalid is the error for a message that no client should send.
func invalid(format string, args ...any) *fault.Error {
	return fault.New("INVALID_PLAN_INPUT", format, args...)
}

// refused is the error for a relation, an expression, a command or a type that Shoal lacks. It names the alternative
// that is set in the given choice of the message.
func refused(message proto.Message, choice protoreflect.Name) *fault.Error {
	reflected := message.ProtoReflect()
	what := strings.ToLower(string(reflected.Descriptor().Name()))
	field := reflected.WhichOneof(reflected.Descriptor().Oneofs().ByName(choice))
	if field == nil {
		return invalid("the request lacks a %s, or has one that Spark 4.1 does not know", what)
	}
	name := string(field.Name())
	switch {
	case strings.Contains(name, "stream") || strings.Contains(name, "watermark") || strings.Contains(name, "with_state"):
		return errStreaming
	case strings.HasPrefix(name, "ml_"):
		return fault.Unsupported("machine learning (ML)")
	case name == "typed_aggregate_expression":
		return fault.Unsupported("a JVM function")
	}
	return fault.Unsupported("the %s %s", what, name)
}

var errStreaming = fault.Unsupported("streaming")
