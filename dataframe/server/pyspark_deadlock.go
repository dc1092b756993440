package server

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
)

// This file works around a deadlock in PySpark 4.1's client, which strikes programs that open one session after another,
// such as test suites.
//
// A session that has used spark.catalog is in a reference cycle, so Python's garbage collector frees it, on whichever
// thread allocates next. The session's __del__ then waits for the threads that send ReleaseExecute. With a token, gRPC
// starts a further thread for each such call, and the call waits for that thread. About one collection in ten runs on
// one of these threads at a moment when it then waits for itself, and the program hangs for good.
//
// The server cannot stop those calls, but it can have the collector run earlier. Before a session's first plan, PySpark
// asks for two settings on the program's own thread, makes a tuple of each pair in the answer, and looks up its two keys.
// Enough further pairs start a collection right there, where it is safe. They cost the client about a millisecond.

// emptyPairs outnumber the 2,000 tuples that CPython keeps for reuse, by more than the 700 objects that start a collection.
var emptyPairs = slices.Repeat([]*pb.KeyValue{{}}, 2800)

func isPySparksFirstQuestion(r *pb.ConfigRequest) bool {
	return strings.Contains(r.GetClientType(), " spark/4.1.") && strings.Contains(r.GetClientType(), " python/") &&
		slices.Equal(r.GetOperation().GetGet().GetKeys(), []string{compressionThresholdKey, compressionAlgorithmKey})
}
