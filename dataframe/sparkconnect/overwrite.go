package sparkconnect

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
)

// change is a write or an INSERT.
//
// When Spark overwrites plain files it deletes them first, and its protocol cannot move or swap files.
// So such a change takes these steps, and at every moment either the old rows or the new ones are stored whole:
//
//  1. The executors compute the new rows and keep them, so the query may read its own target.
//  2. A trial write goes to another place, so that a bad cast or option fails before anything is deleted.
//  3. A [safetyCopy] of the new rows is stored beside the target.
//  4. Spark overwrites the target.
//  5. The safety copy is deleted.
//
// If step 4 fails, the copy stays, and running the same statement again finishes the job.
type change struct {
	overwrites bool
	request    requestID // lets a later run know its own copy
	// target reads the old rows. It is nil if there are none to lose.
	target *relation
	// findCopy places the safety copy. It is nil if the target's format commits atomically, and so needs none.
	findCopy func() (safetyCopy, error)

	// analyze gives the new rows, and the builder that knows what they are read from.
	analyze  func() (*relation, *requestBuilder, error)
	rehearse func(rows *relation) error
	write    func(st *session.Statement, rows *relation) error
}

// overwrite is a change that needs a safety copy.
type overwrite struct {
	change
	copy safetyCopy
}

func (b *backend) apply(st *session.Statement, c change) error {
	if c.findCopy != nil && !b.isShoal {
		safety, err := c.findCopy()
		switch {
		case err == nil && c.overwrites:
			return b.overwrite(st, overwrite{c, safety})
		case err == nil:
			err = b.checkFinished(st, safety)
		case !c.overwrites || c.target == nil:
			err = nil // there is no place for a copy, but also nothing to lose
		}
		if err != nil {
			return err
		}
	}
	rows, _, err := c.analyze()
	if err != nil {
		return err
	}
	return c.write(st, rows)
}

func (b *backend) overwrite(st *session.Statement, o overwrite) error {
	earlier, err := b.unfinished(st, o.copy)
	switch {
	case err != nil:
		return err
	case earlier != nil && earlier.fingerprint != o.request.fingerprint:
		return o.copy.blocks(earlier)
	case earlier != nil && earlier.inputs != otherInputsOnly:
		return b.finishFromCopy(st, o, earlier)
	}
	rows, d, err := o.analyze()
	if err != nil {
		return err
	}
	if earlier == nil && o.target == nil {
		return o.write(st, rows)
	}
	next := attempt{fingerprint: o.request.fingerprint, inputs: otherInputsOnly}
	if earlier != nil {
		next.number = earlier.number + 1
	} else if next.inputs, err = b.classifyInputs(st, o, d); err != nil {
		return err
	}
	rows, forget, err := b.computeFirst(st, rows)
	if err != nil {
		return err
	}
	defer forget()
	if err := o.rehearse(rows); err != nil {
		return err
	}
	if err := b.store(st, o.copy, next, rows); err != nil {
		return err
	}
	return b.replaceTarget(st, o, &next, rows)
}

// replaceTarget is the step that deletes the old rows. It ignores cancelling, which would leave the target incomplete.
func (b *backend) replaceTarget(st *session.Statement, o overwrite, stored *attempt, rows *relation) error {
	st = uninterrupted(st)
	if err := o.write(st, rows); err != nil {
		return fault.New(overwriteUnfinished, "the overwrite of %s failed in its last step, so its rows may be incomplete. "+
			"All the new rows are safe, as Parquet in %s. Run the same statement again to finish. The cause: %w",
			o.copy.target, o.copy.rowsOf(stored), err)
	}
	return b.discard(st, o.copy)
}

// finishFromCopy ends an earlier run of a query that read its own target. That query cannot run again, as its input is gone.
func (b *backend) finishFromCopy(st *session.Statement, o overwrite, earlier *attempt) error {
	rows := readOf(&pb.Read_DataSource{Format: new("parquet"), Paths: []string{escapeGlob(o.copy.rowsOf(earlier))}})
	if err := b.replaceTarget(st, o, earlier, rows); err != nil || earlier.inputs == targetOnly {
		return err
	}
	// To report success would say that the other inputs, as they are now, have been stored.
	return fault.New("OVERWRITE_RESUMED", "the unfinished overwrite of %s is now complete, with the rows that its first run computed. "+
		"The query has not run again, so run it once more only if its other inputs have changed since", o.copy.target)
}

// classifyInputs finds out whether a query reads the files that it is about to replace.
func (b *backend) classifyInputs(st *session.Statement, o overwrite, d *requestBuilder) (inputs, error) {
	targetFiles, err := b.inputFiles(st, o.target)
	if err != nil {
		return "", err
	}
	readsTarget, readsOthers := false, o.request.hasLocalRows
	for _, source := range d.sources {
		files, err := b.inputFiles(st, source)
		if err != nil {
			return "", err
		}
		readsOthers = readsOthers || len(files) == 0 // a source that has no files may be a database
		for file := range files {
			readsTarget = readsTarget || targetFiles[file]
			readsOthers = readsOthers || !targetFiles[file]
		}
	}
	switch {
	case !readsTarget:
		return otherInputsOnly, nil
	case readsOthers:
		return targetAndOthers, nil
	}
	return targetOnly, nil
}

// inputFiles is the set of files that the server would read for a relation.
func (b *backend) inputFiles(st *session.Statement, r *relation) (map[string]bool, error) {
	session, err := b.session(st.Context, st.Settings)
	if err != nil {
		return nil, err
	}
	question := &pb.AnalyzePlanRequest_InputFiles_{InputFiles: &pb.AnalyzePlanRequest_InputFiles{Plan: queryOf(r)}}
	request := &pb.AnalyzePlanRequest{SessionId: session, UserContext: b.user, ClientType: &b.agent, Analyze: question}
	response := new(pb.AnalyzePlanResponse)
	if err := b.call(st.Context, "AnalyzePlan", request, response); err != nil {
		return nil, b.failure(st.Context, session, err)
	}
	files := map[string]bool{}
	for _, file := range response.GetInputFiles().GetFiles() {
		files[file] = true
	}
	return files, nil
}

// computeFirst has the executors compute a relation's rows and keep them, until forget is called.
func (b *backend) computeFirst(st *session.Statement, r *relation) (computed *relation, forget func(), err error) {
	kept := new(pb.CachedRemoteRelation)
	checkpoint := &pb.Command_CheckpointCommand{CheckpointCommand: &pb.CheckpointCommand{Relation: r, Local: true, Eager: true}}
	err = b.send(st, commandOf(&pb.Command{CommandType: checkpoint}), func(response *pb.ExecutePlanResponse) error {
		kept.RelationId += response.GetCheckpointCommandResult().GetRelation().GetRelationId()
		return nil
	})
	removal := &pb.Command_RemoveCachedRemoteRelationCommand{
		RemoveCachedRemoteRelationCommand: &pb.RemoveCachedRemoteRelationCommand{Relation: kept},
	}
	forget = func() {
		_ = b.send(st, commandOf(&pb.Command{CommandType: removal}), ignore) // If this fails, Close frees the rows.
	}
	return &relation{RelType: &pb.Relation_CachedRemoteRelation{CachedRemoteRelation: kept}}, forget, err
}

func uninterrupted(st *session.Statement) *session.Statement {
	final := *st
	final.Context = context.WithoutCancel(st.Context)
	return &final
}
