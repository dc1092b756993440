package delta

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Transaction is one change to a table, and what that change took for granted.
//
// An engine reads a snapshot, writes its data files, and then describes the change here for [Table.Commit].
// Base and Reads tell the commit which concurrent changes would make the result wrong.
type Transaction struct {
	Base *Snapshot
	// Reads reports whether a file could hold rows that the change depends on. It is nil for
	// a change that depends on none, such as an append.
	Reads func(*File) bool
	// Extend, if set, is called in place of a conflict when other writers have added files that Reads accepts.
	// It must change the transaction into what it would have been if the table had also held those files.
	// After a compaction they can repeat rows that the transaction has already read and left alone.
	// It may be called many times, and its error ends the commit.
	Extend func(added []*File) error
	// Serializable keeps the commit serializable in a table whose isolation level is WriteSerializable.
	Serializable bool

	Definition *Definition // a settled one, or nil to keep Base's
	Add        []*File
	Remove     []*File
	Rearranges bool // the files change and the rows do not
	Apps       []AppVersion
	// FirstIdentities has, by column name, the first of the values for which Definition moves an identity column's mark.
	FirstIdentities map[string]int64
	// Changes are files for the change data feed. If there are any, they must hold all the commit's changes.
	Changes []*File
	// KeepsRowIDs says that the added files store the ids of the rows that were copied or updated.
	KeepsRowIDs bool

	// For the table's history.
	Operation    string
	Parameters   map[string]string
	Metrics      map[string]int64
	UserMetadata string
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
		return fault.New("DELTA_CANNOT_MODIFY_APPEND_ONLY",
			"the table only allows appends; set %s to false to change or remove its rows", AppendOnly)
	}
	return nil
}

const writeSerializable = "WriteSerializable"

// isolationLevel is named as in a commit's record. WriteSerializable lets a transaction count as earlier
// than a blind append that committed before it. A new constraint must never do that.
func (tx *Transaction) isolationLevel() string {
	switch {
	case tx.Rearranges:
		return "SnapshotIsolation"
	case tx.Serializable || tx.Definition != nil || !strings.EqualFold(tx.Base.Property(isolationLevel), writeSerializable):
		return "Serializable"
	}
	return writeSerializable
}

type commitInfo struct {
	InCommitTimestamp   int64             `json:"inCommitTimestamp,omitempty"`
	TxnID               string            `json:"txnId"`
	Timestamp           int64             `json:"timestamp"`
	Operation           string            `json:"operation"`
	OperationParameters map[string]string `json:"operationParameters"`
	OperationMetrics    map[string]string `json:"operationMetrics,omitempty"`
	ReadVersion         *int64            `json:"readVersion,omitempty"`
	IsolationLevel      string            `json:"isolationLevel"`
	IsBlindAppend       bool              `json:"isBlindAppend"`
	UserMetadata        string            `json:"userMetadata,omitempty"`
	Tags                map[string]string `json:"tags,omitempty"`
	EngineInfo          string            `json:"engineInfo"`
}

func (tx *Transaction) info(a *attempt) ([]byte, error) {
	info := commitInfo{
		TxnID: a.id, Timestamp: a.timestamp, EngineInfo: "Shoal", UserMetadata: tx.UserMetadata, Tags: tx.tags(),
		Operation: tx.Operation, OperationParameters: tx.Parameters, OperationMetrics: map[string]string{},
		IsolationLevel: tx.isolationLevel(), IsBlindAppend: tx.Reads == nil && len(tx.Remove) == 0,
	}
	if tx.Parameters == nil {
		info.OperationParameters = map[string]string{}
	}
	for name, n := range tx.Metrics {
		info.OperationMetrics[name] = strconv.FormatInt(n, 10)
	}
	if tx.Base.Exists() {
		info.ReadVersion = &a.readVersion
	}
	if tx.definition().hasCommitTimestamps() {
		info.InCommitTimestamp = a.timestamp
	}
	return json.Marshal(info)
}

// encode gives the commit's file: one action on each line.
func (tx *Transaction) encode(a *attempt) ([]byte, error) {
	now := time.Now().UnixMilli()
	info, err := tx.info(a)
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	write := func(a action) {
		if err == nil {
			err = encoder.Encode(a)
		}
	}
	write(action{Info: info})
	d, base := tx.Definition, tx.Base
	if d != nil {
		if !d.Protocol.equal(base.Protocol) {
			write(action{Protocol: &d.Protocol})
		}
		clustering := d.clusteringConfiguration()
		reclusters := clustering != base.clusteringConfiguration()
		metadata := tx.metadataWithEnablement(a)
		if reclusters || !reflect.DeepEqual(metadata, base.Metadata) {
			write(action{Metadata: &metadata})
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
		write(action{Remove: &Tombstone{f.Path, now, !tx.Rearranges, true, f.PartitionValues, f.Size, f.DeletionVector, f.RowNumbers}})
	}
	for _, add := range a.adds {
		write(add)
	}
	for _, f := range tx.Changes {
		write(action{Change: &changeFile{Path: f.Path, PartitionValues: f.PartitionValues, Size: f.Size}})
	}
	return data.Bytes(), err
}
