package physical

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/write"
	"github.com/shoal-engine/shoal/shuffle"
)

const remainderPartitions = 256

// RemaindersOf describes the output of a Write that keeps its remainders, as an Exchange.
// The remainders are hashed by table partition, or stay in their order if the write is ordered.
func RemaindersOf(node *plan.Node) *plan.Node {
	op, exchange := node.Op.(*plan.Write), &plan.Exchange{}
	if !op.Ordered {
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
	if err := p.files.RemainderRows(writer.Add); err != nil {
		return err
	}
	return writer.Flush()
}
