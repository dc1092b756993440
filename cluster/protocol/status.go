package protocol

import "time"

// The Flight actions by which any holder of the cluster's secret operates an executor.
const (
	// StatusAction is answered with a Status.
	StatusAction = "status"
	// CancelAction has a query's ID as its body. Its answer is true if the executor passed the request to that query's driver.
	CancelAction = "cancel"
)

// Query describes a statement to those who operate the cluster.
type Query struct {
	ID      string
	Label   string        // without secrets
	Driver  string        // its host and process
	Elapsed time.Duration // when the message was sent; a start time would need the machines' clocks to agree
	Tasks   int           // that are running on the executor; only a Status has this
}

// Status is an executor's load at one moment.
type Status struct {
	BusySlots  int
	MemoryUsed int64
	Queries    []Query
}
