package connect

import (
	"crypto/rand"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/vector"
)

// makeCheckpoint keeps the rows of a frame for the rest of the session, or until the client lets go of them. It
// returns the id by which later plans read them. Unlike a cached frame, a checkpoint is never computed again.
func (t *translator) makeCheckpoint(request *pb.CheckpointCommand) (id string) {
	q := t.query(request.GetRelation())
	t.st.Exact = true
	root := must(analyzer.Plan(t.st, q))
	schema := logical.Describe(root)
	cache := query.NewCache(func(st *session.Statement, emit func(*vector.Batch) error) (*logical.Node, error) {
		_, err := query.Run(st, root, emit)
		return root, err
	})
	if request.GetEager() {
		must(query.FillCaches(t.st, &logical.Node{Op: cache, Columns: root.Columns}))
	}
	id = rand.Text()
	t.session.checkpoints.Store(id, &logical.Source{Op: cache, Schema: schema})
	return id
}

func (s *Session) checkpoint(id string) *logical.Query {
	source, found := s.checkpoints.Load(id)
	if !found {
		panic(invalid("the session has no checkpoint %.64q", id))
	}
	return logical.NewQuery(source.(*logical.Source))
}

func (s *Session) dropCheckpoint(id string) {
	if source, found := s.checkpoints.LoadAndDelete(id); found {
		source.(*logical.Source).Op.(*query.Cache).Clear()
	}
}
