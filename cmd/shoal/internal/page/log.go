// Package page shows what statements did, on a web page that is drawn on the server.
//
// A [Server] draws the statements of a [Source], which is the [Log] of a running session or a [Folder] of kept reports.
// The page's script asks for the whole page again twice a second, and changes only the nodes that differ.
// [Save] writes the same page to a file, without the script.
package page

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/shoal-engine/shoal/dataframe"
)

// listedStatements bounds the length of the page, and the memory of a long session.
const listedStatements = 200

// Source is where a page's statements come from. It is safe for concurrent use.
type Source interface {
	// list gives the latest statements, and also the one with the wanted ID if the source still has that.
	list(ctx context.Context, wanted string) (listing, error)
}

// listing is a source at one moment.
type listing struct {
	statements []dataframe.StatementState // the newest first
	version    string                     // changes when the statements do
	folder     string                     // that the statements were read from, if any
	problems   []string                   // why some could not be read
}

// Log keeps the latest state of a session's latest statements. The zero Log is ready.
//
// It is safe for concurrent use: running statements call Record, while the web server reads copies.
type Log struct {
	mutex      sync.Mutex
	statements []dataframe.StatementState // the newest first
	version    int
}

// Record is for dataframe.OnStatement.
func (l *Log) Record(state dataframe.StatementState) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.version++
	if at := indexOf(l.statements, state.ID); at >= 0 {
		l.statements[at] = state
		return
	}
	l.statements = slices.Insert(l.statements, 0, state)
	// An old statement stays while it runs, so that it can still be cancelled.
	if len(l.statements) > listedStatements {
		running := slices.DeleteFunc(l.statements[listedStatements:], func(s dataframe.StatementState) bool { return s.Done })
		l.statements = l.statements[:listedStatements+len(running)]
	}
}

func indexOf(statements []dataframe.StatementState, id string) int {
	return slices.IndexFunc(statements, func(s dataframe.StatementState) bool { return s.ID == id })
}

// Statements lists the statements, the newest first.
func (l *Log) Statements() []dataframe.StatementState {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.statements)
}

// Queries lists the queries of all the statements, the newest first.
func (l *Log) Queries() (queries []dataframe.QueryState) {
	for _, s := range l.Statements() {
		for _, q := range slices.Backward(s.Queries) {
			queries = append(queries, q)
		}
	}
	return queries
}

func (l *Log) list(context.Context, string) (listing, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return listing{statements: slices.Clone(l.statements), version: strconv.Itoa(l.version)}, nil
}
