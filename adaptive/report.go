package adaptive

import (
	"encoding/json"
	"time"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/scan"
)

// Report says what a query did. Its JSON is part of a kept report, which is a stored format: see docs/formats.md.
// Users know it as dataframe.Report, which must have the same fields.
type Report struct {
	Start   time.Time     `json:"start"`
	Elapsed time.Duration `json:"elapsed"`
	Queued  time.Duration `json:"queued"`           // before it was admitted
	Rows    int64         `json:"rows"`             // handed to the caller
	Stages  []Stage       `json:"stages,omitempty"` // those that finished, in the order in which they did
	// Unfinished holds the stages that are still running, or that stopped before their end.
	Unfinished []Stage            `json:"unfinished,omitempty"`
	Scans      []Scan             `json:"scans,omitempty"`
	Files      []plan.WrittenFile `json:"files,omitempty"`
	Rules      settings.RuleTimes `json:"rules,omitempty"`    // the time that each rule took to plan, without the stages that it ran
	Restarts   int                `json:"restarts,omitempty"` // after the loss of an executor; the rest describes the last run
	LostRuns   []LostRun          `json:"lostRuns,omitempty"` // one for each restart
}

// LostRun is a run of a query that was given up, because an executor was lost with output that it needed.
type LostRun struct {
	Cause  string  `json:"cause"`
	Report *Report `json:"report"`
}

// Stage is the work between two shuffles.
type Stage struct {
	ID       int   `json:"id"`               // unique among the queries of a statement
	Inputs   []int `json:"inputs,omitempty"` // the stages whose output it read
	root     *plan.Node
	planText string // stands in for root in a report that was read from JSON

	// Tasks counts the units of work that finished: row groups, or groups of shuffle partitions.
	Tasks int `json:"tasks"`
	// TasksPlanned is more than Tasks if the stage is unfinished, or if a limit needed no more rows.
	TasksPlanned int `json:"tasksPlanned"`
	// Failed says that an unfinished stage met an error itself, and was not cancelled.
	Failed bool `json:"failed,omitempty"`

	RowsIn       int64         `json:"rowsIn"`
	BytesIn      int64         `json:"bytesIn"`
	RowsOut      int64         `json:"rowsOut"`
	ShuffleBytes int64         `json:"shuffleBytes"`
	SpillBytes   int64         `json:"spillBytes"`
	Wait         time.Duration `json:"wait"` // for a slot, summed over workers
	Run          time.Duration `json:"run"`  // in a slot, summed over workers
	Elapsed      time.Duration `json:"elapsed"`
	Slowest      time.Duration `json:"slowest"` // of the finished tasks
	Median       time.Duration `json:"median"`  // of the finished tasks
	Timeline     []TaskRun     `json:"timeline,omitempty"`
	Decisions    []Decision    `json:"decisions,omitempty"` // taken from what this stage measured
	Notes        []string      `json:"notes,omitempty"`     // on a cluster: why it ran on the driver, and what was retried
}

// TaskRun places one task in time.
type TaskRun = cluster.TaskRun

// Decision is one change that a rule made to the plan: see [rules.Decision].
type Decision = rules.Decision

// Scan says what one scan read, and what it could skip.
type Scan = scan.Summary

// Plan shows the stage's operators as a tree.
func (s Stage) Plan() string {
	if s.root == nil {
		return s.planText
	}
	return Explain(s.root)
}

// stageFields is a Stage without its methods, so that encoding it does not call them again.
type stageFields Stage

// stageWithPlan is a stage as JSON holds it.
type stageWithPlan struct {
	stageFields
	Plan string `json:"plan"`
}

// MarshalJSON writes the stage's fields, and its plan as text.
func (s Stage) MarshalJSON() ([]byte, error) {
	return json.Marshal(stageWithPlan{stageFields(s), s.Plan()})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Stage) UnmarshalJSON(data []byte) error {
	var stored stageWithPlan
	err := json.Unmarshal(data, &stored)
	*s = Stage(stored.stageFields)
	s.planText = stored.Plan
	return err
}

// Decisions lists the decisions of all stages.
func (r *Report) Decisions() []Decision {
	var all []Decision
	for _, stage := range r.Stages {
		all = append(all, stage.Decisions...)
	}
	return all
}

// Progress says how far one running stage has come. Several stages may run at the same time.
type Progress struct {
	Stage            int
	TasksDone, Tasks int
	Elapsed          time.Duration
	Report           *Report // what has been done so far; read-only, and may be kept
}
