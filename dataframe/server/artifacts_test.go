package server_test

import (
	"bytes"
	"hash/crc32"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
)

func TestUploadedRowsLeaveMemoryAndCanStillBeRead(t *testing.T) {
	const uploads, rows, bytesPerRow = 16, 500_000, 8
	c := start(t).connect()
	wantLastRow := func(hash string) {
		uploaded := &pb.Relation{RelType: &pb.Relation_ChunkedCachedLocalRelation{
			ChunkedCachedLocalRelation: &pb.ChunkedCachedLocalRelation{DataHashes: []string{hash}},
		}}
		request := c.request("")
		request.Plan.OpType = &pb.Plan_Root{Root: &pb.Relation{RelType: &pb.Relation_Offset{Offset: &pb.Offset{Input: uploaded, Offset: rows - 1}}}}
		got, err := c.execute(request).rest()
		check(t, err)
		check(t, c.release(request))
		if strings.Join(got, " ") != strconv.Itoa(rows-1) {
			t.Fatalf("the upload %s ends with %v", hash, got)
		}
	}
	stream := numbersAsArrow(t, rows)
	before := liveBytes()
	for i := range uploads {
		c.upload("cache/"+strconv.Itoa(i), stream)
		wantLastRow(strconv.Itoa(i))
	}
	eventually(t, "the rows have left memory", func() bool { return liveBytes()-before < uploads*rows*bytesPerRow/2 })
	wantLastRow("0")
}

func (c *client) upload(name string, data []byte) {
	chunk := &pb.AddArtifactsRequest_ArtifactChunk{Data: data, Crc: int64(crc32.ChecksumIEEE(data))}
	batch := &pb.AddArtifactsRequest_Batch{Artifacts: []*pb.AddArtifactsRequest_SingleChunkArtifact{{Name: name, Data: chunk}}}
	request := &pb.AddArtifactsRequest{SessionId: c.session, Payload: &pb.AddArtifactsRequest_Batch_{Batch: batch}}
	check(c.t, c.call("AddArtifacts", request, new(pb.AddArtifactsResponse)))
}

// numbersAsArrow is an Arrow stream of one column that counts from 0.
func numbersAsArrow(t *testing.T, count int64) []byte {
	schema := arrow.NewSchema([]arrow.Field{{Name: "n", Type: arrow.PrimitiveTypes.Int64}}, nil)
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	for n := range count {
		builder.Field(0).(*array.Int64Builder).Append(n)
	}
	var stream bytes.Buffer
	writer := ipc.NewWriter(&stream, ipc.WithSchema(schema))
	check(t, writer.Write(builder.NewRecordBatch()))
	check(t, writer.Close())
	return stream.Bytes()
}

func liveBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
