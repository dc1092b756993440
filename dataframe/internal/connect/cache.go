package connect

import (
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
)

func (t *translator) caches() *query.CacheManager { return query.CacheManagerOf(t.session.state) }

func storageLevelOf(message *pb.StorageLevel) query.StorageLevel {
	if message == nil {
		return query.DefaultStorageLevel
	}
	return query.StorageLevel{
		Disk: message.GetUseDisk(), Memory: message.GetUseMemory(), OffHeap: message.GetUseOffHeap(),
		Deserialized: message.GetDeserialized(), Replicas: max(message.GetReplication(), 1),
	}
}

func storageLevelMessage(level query.StorageLevel) *pb.StorageLevel {
	return &pb.StorageLevel{
		UseDisk: level.Disk, UseMemory: level.Memory, UseOffHeap: level.OffHeap,
		Deserialized: level.Deserialized, Replication: max(level.Replicas, 1),
	}
}
