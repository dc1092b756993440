package server

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/spill"
)

// artifacts holds what a client has uploaded: the rows of a large createDataFrame, and Python modules. They last as
// long as the session, so they are kept on disk. It is safe for concurrent use.
type artifacts struct {
	folder string

	mutex  sync.Mutex
	file   *spill.File // nil until the first upload
	places map[string]filePlace
}

type filePlace struct{ offset, size int64 }

func (a *artifacts) put(name string, data []byte) (err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.file == nil {
		if a.file, err = spill.Create(a.folder); err != nil {
			return err
		}
		a.places = map[string]filePlace{}
	}
	offset, err := a.file.Append(data)
	if err == nil {
		a.places[name] = filePlace{offset, int64(len(data))}
	}
	return err
}

func (a *artifacts) find(name string) (filePlace, bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	place, found := a.places[name]
	return place, found
}

func (a *artifacts) read(place filePlace) ([]byte, error) {
	data := make([]byte, place.size)
	return data, a.file.ReadAt(data, place.offset)
}

// each visits the artifacts in the order of their names.
func (a *artifacts) each(visit func(name string, data []byte) error) error {
	a.mutex.Lock()
	places := maps.Clone(a.places)
	a.mutex.Unlock()
	for _, name := range slices.Sorted(maps.Keys(places)) {
		data, err := a.read(places[name])
		if err == nil {
			err = visit(name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *artifacts) close() {
	if a.file != nil {
		a.file.Close()
	}
}

// cached gives the rows that the client has uploaded under their hash.
func (c *clientSession) cached(hash string) ([]byte, bool) {
	place, found := c.artifacts.find("cache/" + hash)
	if !found {
		return nil, false
	}
	data, err := c.artifacts.read(place)
	return data, err == nil
}

func (c *clientSession) addArtifact(name string, data []byte) error {
	switch kind, file, _ := strings.Cut(name, "/"); kind {
	case "cache":
	case "pyfiles":
		if err := c.python.AddFile(file, data); err != nil {
			return err
		}
	case "jars", "classes":
		return fault.Unsupported("JVM code, such as %s,", name)
	default:
		return fault.Unsupported("an artifact other than a Python module, such as %s,", name)
	}
	return c.artifacts.put(name, data)
}

// addArtifacts reads a stream of uploads. Small artifacts come several to a message, and large ones in chunks.
func (c *clientSession) addArtifacts(r *pb.AddArtifactsRequest, stream grpc.ServerStream) error {
	response := &pb.AddArtifactsResponse{SessionId: c.key.id, ServerSideSessionId: c.serverID}
	for {
		uploads, err := uploadsOf(r, stream)
		if err != nil {
			return err
		}
		for _, u := range uploads {
			if err := c.addArtifact(u.name, u.data); err != nil {
				return err
			}
			response.Artifacts = append(response.Artifacts, &pb.AddArtifactsResponse_ArtifactSummary{Name: u.name, IsCrcSuccessful: true})
		}
		if err := receive(stream, r); errors.Is(err, io.EOF) {
			return stream.SendMsg(response)
		} else if err != nil {
			return err
		}
	}
}

// upload is an artifact as it arrives.
type upload struct {
	name string
	data []byte
}

// add fails on a damaged chunk. The protocol has a flag for that, but PySpark does not look at it.
func (u *upload) add(chunk *pb.AddArtifactsRequest_ArtifactChunk) error {
	if chunk == nil || int64(crc32.ChecksumIEEE(chunk.GetData())) != chunk.GetCrc() {
		return fault.New("INVALID_ARTIFACT", "a part of %s is missing or damaged", u.name)
	}
	u.data = append(u.data, chunk.GetData()...)
	if len(u.data) > maxArtifactBytes {
		return fault.New("INVALID_ARTIFACT", "%s is larger than %d MB", u.name, maxArtifactBytes>>20)
	}
	return nil
}

// uploadsOf returns the artifacts that begin in a message, and reads any further chunks of theirs from the stream.
func uploadsOf(r *pb.AddArtifactsRequest, stream grpc.ServerStream) ([]upload, error) {
	if begin := r.GetBeginChunk(); begin != nil {
		u := upload{name: begin.GetName()}
		err := u.add(begin.GetInitialChunk())
		for i := int64(1); i < begin.GetNumChunks() && err == nil; i++ {
			next := new(pb.AddArtifactsRequest)
			if err = receive(stream, next); err == nil || errors.Is(err, io.EOF) {
				err = u.add(next.GetChunk())
			}
		}
		return []upload{u}, err
	}
	var uploads []upload
	for _, artifact := range r.GetBatch().GetArtifacts() {
		u := upload{name: artifact.GetName()}
		if err := u.add(artifact.GetData()); err != nil {
			return nil, err
		}
		uploads = append(uploads, u)
	}
	return uploads, nil
}

func (c *clientSession) artifactStatus(_ context.Context, r *pb.ArtifactStatusesRequest) (*pb.ArtifactStatusesResponse, error) {
	statuses := map[string]*pb.ArtifactStatusesResponse_ArtifactStatus{}
	for _, name := range r.GetNames() {
		_, exists := c.artifacts.find(name)
		statuses[name] = &pb.ArtifactStatusesResponse_ArtifactStatus{Exists: exists}
	}
	return &pb.ArtifactStatusesResponse{SessionId: c.key.id, ServerSideSessionId: c.serverID, Statuses: statuses}, nil
}
