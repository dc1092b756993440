package connect

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
)

// observations are those of one request. A view or a checkpoint may keep an Observe clause after its request has
// ended, so closing them makes those clauses do nothing.
type observations struct {
	closed atomic.Bool
	all    []*observation
}

func (o *observations) close() { o.closed.Store(true) }

// observation is one call of df.observe.
type observation struct {
	name   string
	planID int64
	// A frame is analyzed once for each use, and perhaps only to learn its columns. Each analysis makes an observer.
	observers []*query.Observer
}

func (t *translator) observe(request *pb.CollectMetrics, planID int64) *logical.Query {
	input := t.query(request.GetInput())
	all, env := t.observations, t.st.Functions
	if !t.executes {
		all.close()
	}
	observed := &observation{name: request.GetName(), planID: planID}
	all.all = append(all.all, observed)
	watch := func(metrics *logical.Node) (*logical.Node, error) {
		if all.closed.Load() {
			return nil, nil
		}
		observer, err := query.NewObserver(env, metrics)
		if err != nil {
			return nil, err
		}
		observed.observers = append(observed.observers, observer)
		return observer.Plan, nil
	}
	return logical.NewQuery(&logical.Observe{Metrics: t.terms(request.GetMetrics()), Watch: watch}, input)
}

// reportObservations sends the metrics of the rows that the request has seen.
func (t *translator) reportObservations(out Output) {
	if t.observations.closed.Load() {
		return
	}
	response := new(pb.ExecutePlanResponse)
	for _, observed := range t.observations.all {
		if len(observed.observers) == 0 {
			continue
		}
		busiest := slices.MaxFunc(observed.observers, func(x, y *query.Observer) int { return cmp.Compare(x.Rows(), y.Rows()) })
		result := must(busiest.Metrics())
		row := must(query.Collect(t.st, result))
		metrics := &pb.ExecutePlanResponse_ObservedMetrics{Name: observed.name, PlanId: observed.planID, Keys: result.Schema().Names()}
		for i, column := range result.Columns {
			metrics.Values = append(metrics.Values, literalMessage(column.Type, row.Columns[i].Value(0)))
		}
		response.ObservedMetrics = append(response.ObservedMetrics, metrics)
	}
	if len(response.ObservedMetrics) > 0 {
		check(out.Response(response))
	}
}
