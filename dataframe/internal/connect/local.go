package connect

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"weak"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// A client sends the rows of createDataFrame as Arrow streams: within the plan if they are few, and otherwise ahead of
// it, as artifacts that the plan names by their hashes.

// localRows is a query of the rows in some Arrow streams. Declared, if it is not empty, gives their columns.
func localRows(declared string, streams ...[]byte) *logical.Query {
	parts := make([][]*vector.Batch, len(streams))
	schemas := make([]types.Schema, len(streams))
	var decoders errgroup.Group
	decoders.SetLimit(runtime.GOMAXPROCS(0))
	for i, stream := range streams {
		decoders.Go(func() (err error) {
			defer fault.Recover(&err)
			schemas[i], parts[i] = decodeArrow(stream)
			return nil
		})
	}
	check(decoders.Wait())
	schema, batches := schemas[0], slices.Concat(parts...)
	if slices.ContainsFunc(schemas, func(other types.Schema) bool { return !sameTypes(schema, other) }) {
		panic(invalid("the chunks of some local rows have different columns"))
	}
	if declared == "" {
		return steps.Local(schema, batches...)
	}
	wanted := declaredColumns(declared)
	switch {
	case len(batches) == 0 || sameTypes(schema, wanted):
		return steps.Local(wanted, batches...)
	case len(wanted) != len(schema):
		panic(fault.New("NUM_COLUMNS_MISMATCH", "the local rows have %d columns, but their schema has %d", len(schema), len(wanted)))
	}
	rows, casts := steps.Local(schema, batches...), new(logical.Select)
	for i, field := range wanted {
		column := logical.ColumnAt(rows, i, schema[i].Name).CastTo(logical.Plain(field.Type)).As(field.Name)
		column.Metadata = field.Metadata
		casts.Items = append(casts.Items, column)
	}
	return logical.NewQuery(casts, rows)
}

// declaredColumns reads the schema of local rows. Any type but a struct is that of one column.
func declaredColumns(declared string) types.Schema {
	t := parseType(declared)
	if t.Kind != types.KindStruct {
		return types.Schema{{Name: "value", Type: t}}
	}
	return t.Fields
}

func sameTypes(x, y types.Schema) bool {
	return slices.EqualFunc(x.Types(), y.Types(), types.Type.Equal)
}

func decodeArrow(stream []byte) (schema types.Schema, batches []*vector.Batch) {
	if len(stream) == 0 {
		return nil, nil
	}
	reader, err := ipc.NewReader(bytes.NewReader(stream))
	if err != nil {
		panic(invalid("the local rows are no Arrow stream: %w", err))
	}
	defer reader.Release()
	schema = must(arrowconv.FromSchema(reader.Schema()))
	for i, field := range reader.Schema().Fields() {
		schema[i].NotNull = !field.Nullable
	}
	for reader.Next() {
		batches = append(batches, must(arrowconv.FromRecord(schema, reader.RecordBatch())))
	}
	if err := reader.Err(); err != nil {
		panic(invalid("the Arrow stream of some local rows is damaged: %w", err))
	}
	return schema, batches
}

// encodeLocal is the relation that holds the given rows.
func encodeLocal(schema types.Schema, rows *vector.Batch) *pb.Relation {
	var stream bytes.Buffer
	fields := arrowSchema(schema)
	writer := ipc.NewWriter(&stream, ipc.WithSchema(fields))
	check(writer.Write(must(arrowconv.Record(fields, rows))))
	check(writer.Close())
	return &pb.Relation{RelType: &pb.Relation_LocalRelation{LocalRelation: &pb.LocalRelation{Data: stream.Bytes()}}}
}

func (t *translator) uploadedChunks(relation *pb.ChunkedCachedLocalRelation) *logical.Query {
	hashes := relation.GetDataHashes()
	if len(hashes) == 0 {
		panic(invalid("some local rows have no chunks"))
	}
	return t.uploaded(fmt.Sprint(relation.GetSchemaHash(), hashes), func() *logical.Query {
		declared := ""
		if relation.SchemaHash != nil {
			declared = string(t.artifact(relation.GetSchemaHash()))
		}
		streams := make([][]byte, len(hashes))
		for i, hash := range hashes {
			streams[i] = t.artifact(hash)
		}
		return localRows(declared, streams...)
	})
}

// uploadedRelation reads the one artifact in which clients before 4.1 send their rows.
func (t *translator) uploadedRelation(hash string) *logical.Query {
	return t.uploaded(hash, func() *logical.Query {
		relation := new(pb.LocalRelation)
		check(proto.Unmarshal(t.artifact(hash), relation))
		return localRows(relation.GetSchema(), relation.GetData())
	})
}

// uploaded decodes the artifacts that a plan names. Each call gives a frame of its own.
//
// A client never says that it is done with an upload, and a job may send one after another for hours. So the decoded
// rows are remembered only until the garbage collector frees them, and are then decoded again from the disk.
func (t *translator) uploaded(key string, decode func() *logical.Query) *logical.Query {
	var rows *logical.Query
	if stored, found := t.session.uploads.Load(key); found {
		rows = stored.(weak.Pointer[logical.Query]).Value()
	}
	if rows == nil {
		rows = decode()
		t.session.uploads.Store(key, weak.Make(rows))
	}
	return logical.NewQuery(rows.Clause, rows.Inputs...)
}

func (t *translator) artifact(hash string) []byte {
	data, found := t.session.options.Cached(hash)
	if !found {
		panic(invalid("the session does not have the local rows %.64s; call createDataFrame again", hash))
	}
	return data
}
