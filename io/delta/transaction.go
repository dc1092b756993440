package delta

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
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
		TxnID: id, Timestamp: now, EngineInfo: "Shoal", UserMetadata: tx.UserMetadata,
		Operation: tx.Operation, OperationParameters: tx.Parameters, OperationMetrics: map[string]string{},
		IsolationLevel: "Serializable", IsBlindAppend: tx.Reads == nil && len(tx.Remove) == 0,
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

// encode gives the commit's file: one action on each line.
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
