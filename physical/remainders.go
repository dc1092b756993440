package physical

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/write"
	"github.com/shoal-engine/shoal/shuffle"
)

const remainderPartitions = 256

// RemaindersOf describes the output of a Write that keeps its remainders, as an Exchange.
// The remainders are hashed by table partition, or if the write is ordered, sorted by table partition and position.
func RemaindersOf(node *plan.Node) *plan.Node {
	op, exchange := node.Op.(*plan.Write), &plan.Exchange{}
	if op.Ordered {
		exchange.By = plan.ByRange
		for key := range len(op.PartitionBy) + 1 {
			exchange.Order = append(exchange.Order, plan.SortKey{Column: key})
		}
	} else {
		exchange.By, exchange.Partitions = plan.ByHash, remainderPartitions
		for key := range op.PartitionBy {
			exchange.Keys = append(exchange.Keys, key)
		}
	}
	return &plan.Node{Op: exchange, Schema: write.ChunkSchema(plan.Pick(node.Schema, op.PartitionBy))}
}

func (p *Pipeline) shuffleRemainders() error {
	p.shuffle = shuffle.NewOutput(layoutOf(p.remainders), p.task.Memory/2, settings.SpillDir.Get(p.task.Settings))
	writer := p.shuffle.NewWriter(newPartitioner(p.task.NewWorker(nil, nil), p.remainders.Op.(*plan.Exchange)), p.task.Share())
	defer writer.Close()
	if err := writer.Start(p.task.Units[0]); err != nil {
		return err
	}
	err := p.files.RemainderRows(func(chunk *vector.Batch) error {
		if err := writer.Add(chunk); err != nil || len(p.shuffle.Order) == 0 {
			return err
		}
		// A block of its own gives the chunk a sample of its own, from which the driver learns its size.
		return writer.Flush()
	})
	if err != nil {
		return err
	}
	return writer.Flush()
}
