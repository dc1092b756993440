package delta

import (
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/table"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

// OnAppends implements [table.Extender].
func (tx *transaction) OnAppends(extend func(added []table.File) error) {
	rounds := 0
	tx.log.Extend = func(added []*deltalog.File) error {
		rounds++
		if rounds > lossesBeforeStarving {
			tx.claimPriority(starvedPriority)
		}
		if err := extend(tx.wrap(added)); err != nil {
			return err
		} else if tx.isEmpty() { // All that a MERGE was going to insert has turned up meanwhile.
			return errNothingToDo
		}
		return tx.complete()
	}
}

// complete derives the rest of the commit from its files. It runs again after each extension.
func (tx *transaction) complete() error {
	described := maps.Clone(tx.described)
	revoke, err := tx.revocably(tx.completeChangeData)
	if err != nil {
		return err
	}
	newlyDescribed := slices.DeleteFunc(slices.Collect(maps.Keys(tx.described)), func(f *deltalog.File) bool { return described[f] })
	tx.completions = append(tx.completions, func() {
		revoke()
		for _, f := range newlyDescribed {
			delete(tx.described, f)
		}
	})
	tx.countFiles()
	return nil
}

// Revocably implements [table.Extender].
func (tx *transaction) Revocably(work func() error) (revoke func(), err error) {
	revokeWork, err := tx.revocably(work)
	return func() {
		// The change data that has been derived since may tell of the rows that now go.
		for _, revoke := range append(tx.completions, revokeWork) {
			revoke()
		}
		tx.completions = nil
	}, err
}

func (tx *transaction) revocably(work func() error) (revoke func(), err error) {
	before, writtenBefore := tx.log, len(tx.written)
	metricsBefore := maps.Clone(tx.log.Metrics)
	if err := work(); err != nil {
		return nil, err
	}
	// A transaction's lists only grow at their ends, so their tails are what work has done.
	added := setOf(tx.log.Add[len(before.Add):])
	removed := setOf(tx.log.Remove[len(before.Remove):])
	changes := setOf(tx.log.Changes[len(before.Changes):])
	written, metricsAfter := slices.Clone(tx.written[writtenBefore:]), maps.Clone(tx.log.Metrics)
	return func() {
		tx.log.Add, tx.log.Remove = without(tx.log.Add, added), without(tx.log.Remove, removed)
		tx.log.Changes = without(tx.log.Changes, changes)
		for name, after := range metricsAfter {
			tx.log.Metrics[name] -= after - metricsBefore[name]
		}
		tx.deleteFiles(written)
	}, nil
}

func setOf(files []*deltalog.File) map[*deltalog.File]bool {
	set := make(map[*deltalog.File]bool, len(files))
	for _, f := range files {
		set[f] = true
	}
	return set
}

func without(files []*deltalog.File, set map[*deltalog.File]bool) []*deltalog.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *deltalog.File) bool { return set[f] })
}
