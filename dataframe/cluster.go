package dataframe

import (
	"context"
	"log/slog"

	"github.com/shoal-engine/shoal/cluster/executor"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/monitor"
	"github.com/shoal-engine/shoal/physical/python"
)

// Cluster runs the session's queries on executors. Each address, HOST:PORT, is that of any one of
// them; Open fails unless one answers. All must see the paths that the queries read and write.
// The session reads SHOAL_CLUSTER_SECRET only with [FromEnvironment].
func Cluster(addresses ...string) Option {
	return func(c *config) { c.cluster = append(c.cluster, addresses...) }
}

// Executor describes a live member of a cluster.
type Executor struct {
	Name      string // new each time that it starts
	Address   string
	Slots     int
	Memory    int64 // its budget, in bytes
	Version   string
	Functions []string // its UDFs
}

func executorOf(m peer.Member) Executor {
	return Executor{m.Name, m.Address, m.Slots, m.Memory, string(m.Version), append([]string{}, m.Functions...)}
}

// Executors lists those of the session's cluster, by address. A session without a cluster has none.
func (s *Session) Executors(ctx context.Context) (executors []Executor, err error) {
	if s.cluster == nil {
		return nil, nil
	}
	members, err := s.cluster.Members(ctx)
	for _, member := range members {
		executors = append(executors, executorOf(member))
	}
	if err != nil {
		return nil, err
	}
	return executors, nil
}

// ServeConfig says where an executor listens, and what it can call.
type ServeConfig struct {
	// Bind is the HOST:PORT for gossip and tasks, over TCP and UDP. The default is 127.0.0.1:7946,
	// or with Join any free port there. Joining another machine needs it.
	Bind string
	// Advertise is where the others reach it, if not at Bind.
	Advertise string
	// Join holds addresses of other executors. Without any it founds a cluster.
	Join []string
	// Monitor, if set, is the HOST:PORT for /healthz and /metrics, which ask for no secret.
	Monitor string
	// Functions are called here only for drivers that are the very same program.
	Functions []UDF
	// Python, if set, is the interpreter for the functions of PySpark programs. It needs pyspark, pyarrow and pandas.
	Python string
	// Ready, if set, is called once the executor takes tasks.
	Ready func(Executor)
}

// Serve makes this program an executor until ctx ends. It then finishes its tasks, and returns nil.
// Of the settings in options it uses cluster.secret, cluster.drain, slots.count, memory and spill.dir.
func Serve(ctx context.Context, serve ServeConfig, options ...Option) error {
	s, err := Open(ctx, append(options[:len(options):len(options)], func(c *config) {
		serve.Join, c.cluster = append(c.cluster, serve.Join...), nil
	})...)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Register(serve.Functions...); err != nil {
		return err
	}
	workers, err := python.NewPool(serve.Python)
	if err != nil {
		return err
	}
	defer workers.Close()
	health, err := monitor.Listen(serve.Monitor, "CLUSTER_CANNOT_LISTEN")
	if err != nil {
		return err
	}
	defer health.Close()
	st := s.state.Begin(ctx, session.Options{})
	e, err := executor.Start(ctx, executor.Config{
		Bind: serve.Bind, Advertise: serve.Advertise, Join: serve.Join,
		Settings: st.Settings, Functions: st.Functions.User, Python: workers, Store: st.Files.Store, Logger: s.logger,
	})
	if err != nil {
		return err
	}
	defer e.Drain()
	health.Serve(e.Monitor())
	s.logger.Info("executor started", slog.String("address", e.Member().Address), slog.Int("slots", e.Member().Slots))
	if serve.Ready != nil {
		serve.Ready(executorOf(e.Member()))
	}
	<-ctx.Done()
	s.logger.Info("executor is finishing its tasks")
	return nil
}
