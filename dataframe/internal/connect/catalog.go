package connect

import (
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

func (t *translator) catalog(message *pb.Catalog) *logical.Query {
	panic(refused(message, "cat_type"))
}
