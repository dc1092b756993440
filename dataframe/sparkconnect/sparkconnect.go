// Package sparkconnect lets a session run on a Spark 4 cluster, through Spark Connect.
// Import it for its effect, and give the session the server's address:
//
//	import _ "github.com/shoal-engine/shoal/dataframe/sparkconnect"
//
//	s, err := dataframe.Open(ctx, dataframe.Remote("sc://spark.example.com:15002"))
//
// The session still parses and analyzes each query, asking the server only for the columns of files and
// tables. The plan then goes there as Spark SQL, and rows come back as Arrow. docs/connect.md has the rest.
package sparkconnect

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

func init() { command.Dial = dial }

// backend implements session.Backend on a Spark Connect server. It owns the connection and the server's sessions, and
// frees them in Close. It is safe for concurrent use: its mutex guards the current database and the map of sessions.
type backend struct {
	*client
	finished func(*adaptive.Report)
	// isShoal says that the server is shoal serve. Its readers and its overwrites need none of the care that Spark's do.
	isShoal bool

	mutex    sync.Mutex
	database string // as USE chose it
	// Statements that run at once may differ in their settings, so each set has its own session on the server.
	sessions map[string]string
	closed   bool
}

func dial(ctx context.Context, address string, values settings.Values, finished func(*adaptive.Report)) (session.Backend, error) {
	const greetingTimeout = 30 * time.Second // a server's first session takes some seconds
	c, err := newClient(address, settings.RemoteToken.Get(values))
	if err != nil {
		return nil, err
	}
	b := &backend{client: c, finished: finished, sessions: map[string]string{}}
	ctx, cancel := context.WithTimeoutCause(ctx, greetingTimeout,
		fault.New("CONNECT_UNAVAILABLE", "the Spark Connect server at %s does not answer", c.server))
	defer cancel()
	if err := b.greet(ctx, values); err != nil {
		_ = c.conn.Close()
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, err
	}
	return b, nil
}

// greet opens a first session, and finds out whether the server is Shoal, which alone has Shoal's settings.
func (b *backend) greet(ctx context.Context, values settings.Values) error {
	session, err := b.session(ctx, values)
	if err != nil {
		return err
	}
	if b.isShoal, err = b.hasSetting(ctx, session, settings.OptionDefaults.Name); err != nil {
		return b.failure(ctx, session, err)
	}
	return nil
}

// Close frees the sessions on the server.
func (b *backend) Close() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		return nil
	}
	b.closed = true
	for _, session := range b.sessions {
		b.releaseSession(session)
	}
	return b.conn.Close()
}

// required are the server's settings on which the meaning of the rendered SQL, and Shoal's defaults, rest.
var required = map[string]string{
	"spark.sql.ansi.enabled":                     "true",
	"spark.sql.caseSensitive":                    "false",
	"spark.sql.storeAssignmentPolicy":            "ANSI",
	"spark.sql.timestampType":                    "TIMESTAMP_LTZ",
	"spark.sql.variable.substitute":              "false",
	"spark.sql.parser.escapedStringLiterals":     "false",
	"spark.sql.cteRecursionRowLimit":             "-1",
	"spark.sql.csv.parser.columnPruning.enabled": "false", // or a row with too many cells would pass
	"spark.sql.parquet.outputTimestampType":      "TIMESTAMP_MICROS",
}

// sparkSettings are those that have a key in Spark. One that the user has not set stays as the server has it.
func sparkSettings(values settings.Values) map[string]string {
	passed := map[string]string{}
	for _, declared := range settings.All() {
		value, set := values[declared.Name]
		switch declared.Name {
		case settings.Warehouse.Name, settings.SpillDir.Name: // the server's own
			continue
		case settings.TimeZone.Name, settings.PartitionOverwrite.Name: // these change results
			if !set {
				value, set = declared.Default, true
			}
		case settings.PartitionSize.Name, settings.BroadcastLimit.Name: // Spark reads no fractions
			if size, err := settings.ParseSize(value); err == nil {
				value = strconv.FormatInt(size, 10)
			}
		}
		if set && declared.Spark != "" {
			passed[declared.Spark] = value
		}
	}
	maps.Copy(passed, required)
	return passed
}

// session names a session on the server that has these settings. They are sent every time,
// because a server that has restarted makes the session anew without a word.
func (b *backend) session(ctx context.Context, values settings.Values) (string, error) {
	passed := sparkSettings(values)
	if b.isShoal {
		passed[settings.OptionDefaults.Name] = settings.OptionDefaults.Get(values)
	}
	for renewed := false; ; renewed = true {
		b.mutex.Lock()
		database := b.database
		key := fmt.Sprintf("%q %q", database, passed)
		if b.sessions[key] == "" || renewed {
			b.sessions[key] = uuid.NewString()
		}
		session := b.sessions[key]
		b.mutex.Unlock()
		if err := b.configure(ctx, session, passed); err != nil {
			if err = b.failure(ctx, session, err); fault.HasClass(err, "INVALID_HANDLE") && !renewed { // it was idle for too long
				continue
			}
			return "", err
		}
		if database == "" {
			return session, nil
		}
		return session, b.execute(ctx, session, queryOf(sqlOf("USE "+database)), ignore)
	}
}

func ignore(*pb.ExecutePlanResponse) error { return nil }

// send runs a plan under the statement's settings.
func (b *backend) send(st *session.Statement, plan *pb.Plan, receive func(*pb.ExecutePlanResponse) error) error {
	if settings.MaxBytesScanned.Get(st.Settings) > 0 {
		return sparksql.Unsupported("the setting %s", settings.MaxBytesScanned.Name)
	}
	session, err := b.session(st.Context, st.Settings)
	if err != nil {
		return err
	}
	return b.execute(st.Context, session, plan, receive)
}

func (b *backend) use(st *session.Statement, name []string) error {
	// The trial leaves the present sessions as they are.
	trial := uuid.NewString()
	defer b.releaseSession(trial)
	if err := b.execute(st.Context, trial, queryOf(sqlOf("USE "+sparksql.Name(name...))), ignore); err != nil {
		return err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.database = sparksql.Name(name...)
	return nil
}
