package server

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
)

// progressReporter tells a client how far the stages of its operation have come. It is safe for concurrent use.
type progressReporter struct {
	out      *resultWriter
	interval time.Duration // the least time between reports; 0 for no reports
	began    time.Time

	mutex    sync.Mutex
	stages   map[int]stageProgress
	lastSent time.Time
}

// briefQuery is a time within which nobody looks for progress. A report would only cost the client a call to release it.
const briefQuery = 50 * time.Millisecond

type stageProgress struct{ tasks, done, bytesRead int64 }

func newProgressReporter(out *resultWriter, interval time.Duration) *progressReporter {
	now := time.Now()
	return &progressReporter{out: out, interval: interval, began: now, stages: map[int]stageProgress{}, lastSent: now}
}

// progressInterval is what the client has asked for. The Config call has checked it.
func (c *clientSession) progressInterval() time.Duration {
	text, _ := c.conf(progressIntervalKey)
	interval, _ := time.ParseDuration(text)
	return interval
}

func (p *progressReporter) update(progress adaptive.Progress) {
	if p.interval <= 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stages[progress.Stage] = stageProgress{tasks: int64(progress.Tasks), done: int64(progress.TasksDone)}
	if time.Since(p.lastSent) < p.interval {
		return
	}
	for _, finished := range progress.Report.Stages {
		p.stages[finished.ID] = stageProgress{tasks: int64(finished.Tasks), done: int64(finished.Tasks), bytesRead: finished.BytesIn}
	}
	p.send()
}

// finish reports that all stages are done, including those that a limit has cut short.
func (p *progressReporter) finish() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for id, stage := range p.stages {
		stage.done = stage.tasks
		p.stages[id] = stage
	}
	if len(p.stages) > 0 && time.Since(p.began) >= min(briefQuery, p.interval) {
		p.send()
	}
}

func (p *progressReporter) send() {
	report := new(pb.ExecutePlanResponse_ExecutionProgress)
	for _, id := range slices.Sorted(maps.Keys(p.stages)) {
		stage := p.stages[id]
		report.Stages = append(report.Stages, &pb.ExecutePlanResponse_ExecutionProgress_StageInfo{
			StageId: int64(id), NumTasks: stage.tasks, NumCompletedTasks: stage.done,
			InputBytesRead: stage.bytesRead, Done: stage.done == stage.tasks,
		})
	}
	p.out.add(&pb.ExecutePlanResponse{ResponseType: &pb.ExecutePlanResponse_ExecutionProgress_{ExecutionProgress: report}})
	p.lastSent = time.Now()
}
