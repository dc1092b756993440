package delta

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Transaction is one change to a table, and what it took for granted.
type Transaction struct {
	Base *Snapshot
	// Reads reports whether a file could hold rows that the change depends on. It is nil for
	// a change that depends on none, such as an append.
	Reads func(*File) bool

	Definition *Definition // a settled one, or nil to keep Base's
	Add        []*File
	Remove     []*File
	Rearranges bool // the files change and the rows do not
	Apps       []AppVersion

	// For the table's history.
	Operation    string
	Parameters   map[string]string
	Metrics      map[string]int64
	UserMetadata string
}

// ErrUnknownOutcome is the cause of a commit's error if it may yet have taken effect, so that its files must stay.
var ErrUnknownOutcome = errors.New("the commit may or may not have taken effect")

// ConflictKind says what another writer did. Its value is Delta's error class.
type ConflictKind string

// The kinds of conflicts.
const (
	MetadataChanged   ConflictKind = "DELTA_METADATA_CHANGED"
	ConcurrentApp     ConflictKind = "DELTA_CONCURRENT_TRANSACTION"
	ConcurrentAppend  ConflictKind = "DELTA_CONCURRENT_APPEND"
	ConcurrentDelete  ConflictKind = "DELTA_CONCURRENT_DELETE_READ"
	ConcurrentCompact ConflictKind = "DELTA_CONCURRENT_DELETE_DELETE" // it only rearranged files that this change removes
)

// Conflict is the cause of the error of a commit that lost to another. Nothing has been committed.
type Conflict struct {
	Kind   ConflictKind
	Winner Commit
}

// Error says which commit won.
func (c *Conflict) Error() string {
	did := map[ConflictKind]string{
		MetadataChanged: "changed the table's definition", ConcurrentApp: "came from the same application",
		ConcurrentAppend: "added rows that this change would have read", ConcurrentDelete: "removed rows that this change read",
		ConcurrentCompact: "compacted files that this change rewrites",
	}
	return fmt.Sprintf("a concurrent %s (version %d) %s; nothing was changed, so run it again", c.Winner.Operation, c.Winner.Version, did[c.Kind])
}

const resolveTimeout = 30 * time.Second

// Commit makes the transaction the next version that it does not conflict with, and returns that.
// At the table's interval it then writes a checkpoint and cleans the log, whose failure is no error.
func (t *Table) Commit(ctx context.Context, tx *Transaction) (int64, error) {
	if err := tx.check(); err != nil {
		return 0, err
	}
	id := uuid.NewString()
	data, err := tx.encode(id)
	if err != nil {
		return 0, err
	}
	if tx.Base.Exists() {
		if holds, err := t.stillHolds(ctx, tx.Base); err != nil {
			return 0, err
		} else if !holds {
			return 0, tx.Base.outlived()
		}
	}
	rivals := &rivals{tx: tx}
	for version := tx.Base.Version + 1; ; version++ {
		winner, err := t.claim(ctx, version, data, rivals.any)
		if err != nil {
			return 0, err
		}
		if winner == nil || gjson.Get(winner.info, "txnId").Str == id {
			if err := t.checkNotCleaned(ctx, tx.Base, version); err != nil {
				return 0, err
			}
			t.maintain(ctx, tx, version)
			return version, nil
		}
		if rivals.any = true; rivals.examine(winner) {
			break
		}
		if rivals.conflict != nil { // only a compaction so far, and a later commit may do worse
			return 0, t.examineRest(ctx, rivals, version+1)
		}
	}
	return 0, lost(rivals.conflict)
}

// checkNotCleaned catches a version that was free only because the log had just been cleaned past it, where no
// reader would look. That takes a retention about as short as a commit, so others are spared the request.
func (t *Table) checkNotCleaned(ctx context.Context, base *Snapshot, version int64) error {
	if retention, _ := base.Period(LogRetention); !base.Exists() || retention >= time.Hour {
		return nil
	}
	if holds, unknown := t.stillHolds(context.WithoutCancel(ctx), base); holds || unknown != nil {
		return nil //nolint:nilerr // the commit is written, and nothing speaks against it
	}
	return fault.New("DELTA_COMMIT_FAILED", "%w", fmt.Errorf("the log of %s was cleaned while version %d was written, as %s is so short; %w",
		t.dir, version, LogRetention, ErrUnknownOutcome))
}

func lost(c *Conflict) error { return fault.New(string(c.Kind), "%w", c) }

// outlived is the conflict of a snapshot whose version is no longer in the log.
func (s *Snapshot) outlived() error {
	return lost(&Conflict{MetadataChanged, Commit{Version: s.Version, Operation: "DROP or log clean-up"}})
}

func (t *Table) examineRest(ctx context.Context, r *rivals, version int64) error {
	for ; ; version++ {
		winner, err := t.readCommit(ctx, version)
		if errors.Is(err, fs.ErrNotExist) || err == nil && r.examine(winner) {
			return lost(r.conflict)
		} else if err != nil {
			return err
		}
	}
}

// claim writes a version, or else returns the commit that holds it, which after a lost reply may be this very one.
func (t *Table) claim(ctx context.Context, version int64, data []byte, likelyTaken bool) (*commit, error) {
	if likelyTaken {
		if winner, err := t.readCommit(ctx, version); !errors.Is(err, fs.ErrNotExist) {
			return winner, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	failure := store.WriteFile(ctx, t.store, t.commitPath(version), data, store.Exclusive)
	if failure == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), resolveTimeout)
	defer cancel()
	winner, err := t.readCommit(ctx, version)
	if err != nil {
		return nil, fault.New("DELTA_COMMIT_FAILED", "%w", fmt.Errorf("cannot write version %d of %s: %w; %w", version, t.dir, failure, ErrUnknownOutcome))
	}
	return winner, nil
}

func (t *Table) maintain(ctx context.Context, tx *Transaction, version int64) {
	if version == 0 || version%int64(tx.definition().number(CheckpointInterval)) != 0 {
		return
	}
	if s, err := t.Latest(ctx); err == nil && s.Checkpoint(ctx) == nil {
		_ = s.CleanLog(ctx) // the next checkpoint tries again
	}
}

func (tx *Transaction) definition() *Definition {
	if tx.Definition != nil {
		return tx.Definition
	}
	return &tx.Base.Definition
}

func (tx *Transaction) check() error {
	if !tx.Base.Exists() && tx.Definition == nil {
		return tx.Base.Table.noTable()
	}
	if len(tx.Remove) > 0 && !tx.Rearranges {
		if err := tx.Base.CheckRemovable(); err != nil {
			return err
		}
	}
	if err := tx.Base.CheckWritable(); err != nil {
		return err
	}
	return tx.definition().CheckWritable()
}

// CheckRemovable refuses a table from which no row may be taken.
func (d *Definition) CheckRemovable() error {
	if d.Enabled(AppendOnly) {
		return fault.New("DELTA_CANNOT_MODIFY_APPEND_ONLY", "the table only allows appends; set %s to false to change or remove its rows", AppendOnly)
	}
	return nil
}

type commitInfo struct {
	TxnID               string            `json:"txnId"`
	Timestamp           int64             `json:"timestamp"`
	Operation           string            `json:"operation"`
	OperationParameters map[string]string `json:"operationParameters"`
	OperationMetrics    map[string]string `json:"operationMetrics,omitempty"`
	ReadVersion         *int64            `json:"readVersion,omitempty"`
	IsolationLevel      string            `json:"isolationLevel"`
	IsBlindAppend       bool              `json:"isBlindAppend"`
	UserMetadata        string            `json:"userMetadata,omitempty"`
	EngineInfo          string            `json:"engineInfo"`
}

func (tx *Transaction) info(id string, now int64) ([]byte, error) {
	info := commitInfo{
		TxnID: id, Timestamp: now, Operation: tx.Operation, OperationParameters: tx.Parameters, OperationMetrics: map[string]string{},
		IsolationLevel: "Serializable", IsBlindAppend: tx.Reads == nil && len(tx.Remove) == 0, UserMetadata: tx.UserMetadata, EngineInfo: "Shoal",
	}
	if tx.Parameters == nil {
		info.OperationParameters = map[string]string{}
	}
	for name, n := range tx.Metrics {
		info.OperationMetrics[name] = strconv.FormatInt(n, 10)
	}
	if tx.Base.Exists() {
		info.ReadVersion = &tx.Base.Version
	}
	if tx.Rearranges {
		info.IsolationLevel = "SnapshotIsolation"
	}
	return json.Marshal(info)
}

func (tx *Transaction) encode(id string) ([]byte, error) {
	now := time.Now().UnixMilli()
	info, err := tx.info(id, now)
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	write := func(a action) {
		if err == nil {
			err = encoder.Encode(a)
		}
	}
	write(action{Info: info})
	if d, base := tx.Definition, tx.Base; d != nil {
		if !d.Protocol.equal(base.Protocol) {
			write(action{Protocol: &d.Protocol})
		}
		clustering := d.clusteringConfiguration()
		reclusters := clustering != base.clusteringConfiguration()
		if reclusters || !reflect.DeepEqual(d.Metadata, base.Metadata) {
			write(action{Metadata: &d.Metadata})
		}
		if reclusters {
			write(action{Domain: &Domain{Domain: clusteringDomain, Configuration: clustering, Removed: clustering == ""}})
		}
	}
	for _, app := range tx.Apps {
		app.LastUpdated = now
		write(action{App: &app})
	}
	for _, f := range tx.Remove {
		write(action{Remove: &Tombstone{f.Path, now, !tx.Rearranges, true, f.PartitionValues, f.Size, f.DeletionVector}})
	}
	for _, f := range tx.Add {
		add := *f
		add.DataChange = !tx.Rearranges
		write(action{Add: &add})
	}
	return data.Bytes(), err
}

// rivals holds a transaction against the commits that were made since its base.
type rivals struct {
	tx       *Transaction
	any      bool
	conflict *Conflict
	// By path alone, as a new deletion vector also changes what a file holds.
	read, removed map[string]bool
}

// examine reports whether the transaction has lost to more than a compaction.
func (r *rivals) examine(winner *commit) bool {
	kind := r.judge(winner)
	if kind != "" {
		r.conflict = &Conflict{kind, parseInfo(winner.version, winner.info)}
	}
	return kind != "" && kind != ConcurrentCompact
}

func (r *rivals) judge(winner *commit) (kind ConflictKind) {
	tx := r.tx
	if winner.protocol != nil || winner.metadata != nil || tx.Definition != nil && len(winner.domains) > 0 {
		return MetadataChanged
	}
	for _, app := range winner.apps {
		if slices.ContainsFunc(tx.Apps, func(own AppVersion) bool { return own.AppID == app.AppID }) {
			return ConcurrentApp
		}
	}
	if tx.Reads != nil && slices.ContainsFunc(winner.adds, func(f *File) bool { return f.DataChange && tx.Reads(f) }) {
		return ConcurrentAppend
	}
	if r.read == nil && len(winner.removes) > 0 {
		r.findFiles()
	}
	moved := false
	for _, remove := range winner.removes {
		switch path := unescape(remove.Path); {
		case !r.read[path]:
		case remove.DataChange:
			return ConcurrentDelete
		case r.removed[path]:
			kind, moved = ConcurrentCompact, true
		default:
			moved = true
		}
	}
	if moved { // the rows that were read are now in these
		for _, f := range winner.adds {
			r.read[unescape(f.Path)] = true
		}
	}
	return kind
}

func (r *rivals) findFiles() {
	r.read, r.removed = map[string]bool{}, map[string]bool{}
	for _, f := range r.tx.Remove {
		r.read[unescape(f.Path)], r.removed[unescape(f.Path)] = true, true
	}
	if r.tx.Reads == nil {
		return
	}
	for _, f := range r.tx.Base.Files {
		if r.tx.Reads(f) {
			r.read[unescape(f.Path)] = true
		}
	}
}
