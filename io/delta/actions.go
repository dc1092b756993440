package delta

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/io/store"
)

// File is a data file of a table: an add action. It is never changed once it is in a snapshot.
type File struct {
	Path               string            `json:"path"` // a URI, usually relative to the table; see [Table.Locate]
	PartitionValues    PartitionValues   `json:"partitionValues"`
	Size               int64             `json:"size"`
	ModificationTime   int64             `json:"modificationTime"` // in milliseconds, as are all times in the log
	DataChange         bool              `json:"dataChange"`
	Stats              string            `json:"stats,omitempty"` // JSON; see [File.Rows] and [File.Statistics]
	Tags               map[string]string `json:"tags,omitempty"`
	DeletionVector     *DeletionVector   `json:"deletionVector,omitempty"`
	ClusteringProvider string            `json:"clusteringProvider,omitempty"`
	RowNumbers
}

// PartitionValues are a file's values by physical column name. The empty string is NULL.
type PartitionValues map[string]string

// MarshalJSON writes NULL as null.
func (p PartitionValues) MarshalJSON() ([]byte, error) {
	nullable := make(map[string]*string, len(p))
	for name, value := range p {
		nullable[name] = nil
		if value != "" {
			nullable[name] = &value
		}
	}
	return json.Marshal(nullable)
}

// Tombstone is a file that has left the table: a remove action.
type Tombstone struct {
	Path                 string          `json:"path"`
	DeletionTimestamp    int64           `json:"deletionTimestamp"`
	DataChange           bool            `json:"dataChange"`
	ExtendedFileMetadata bool            `json:"extendedFileMetadata"`
	PartitionValues      PartitionValues `json:"partitionValues"`
	Size                 int64           `json:"size"`
	DeletionVector       *DeletionVector `json:"deletionVector,omitempty"`
	RowNumbers
}

// changeFile is a file of the change data feed: a cdc action.
type changeFile struct {
	Path            string          `json:"path"`
	PartitionValues PartitionValues `json:"partitionValues"`
	Size            int64           `json:"size"`
	DataChange      bool            `json:"dataChange"` // always false
}

// Metadata is a table's identity, columns and properties.
type Metadata struct {
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Format      struct {
		Provider string            `json:"provider"`
		Options  map[string]string `json:"options"`
	} `json:"format"`
	SchemaString     string            `json:"schemaString"`
	PartitionColumns []string          `json:"partitionColumns"`
	Configuration    map[string]string `json:"configuration"`
	CreatedTime      int64             `json:"createdTime,omitempty"`
}

// AppVersion records how far an application has come: a txn action.
type AppVersion struct {
	AppID       string `json:"appId"`
	Version     int64  `json:"version"`
	LastUpdated int64  `json:"lastUpdated,omitempty"`
}

// Domain is a named piece of configuration: a domainMetadata action.
type Domain struct {
	Domain        string `json:"domain"`
	Configuration string `json:"configuration"`
	Removed       bool   `json:"removed"`
}

type sidecar struct {
	Path string `json:"path"`
	Size int64  `json:"sizeInBytes"`
}

// action is one line of a commit.
type action struct {
	Info     json.RawMessage `json:"commitInfo,omitempty"` // any JSON at all
	Protocol *Protocol       `json:"protocol,omitempty"`
	Metadata *Metadata       `json:"metaData,omitempty"`
	App      *AppVersion     `json:"txn,omitempty"`
	Domain   *Domain         `json:"domainMetadata,omitempty"`
	Add      *File           `json:"add,omitempty"`
	Remove   *Tombstone      `json:"remove,omitempty"`
	Change   *changeFile     `json:"cdc,omitempty"`
	Sidecar  *sidecar        `json:"sidecar,omitempty"`
}

// actions are those of a commit or a checkpoint, by kind.
type actions struct {
	info     string
	protocol *Protocol
	metadata *Metadata
	apps     []AppVersion
	domains  []Domain
	adds     []*File
	removes  []*Tombstone
	changes  []*File
	sidecars []sidecar
}

func (all *actions) parse(data []byte) error {
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var a action
		if err := decoder.Decode(&a); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch {
		case a.Add != nil:
			all.adds = append(all.adds, a.Add)
		case a.Remove != nil:
			all.removes = append(all.removes, a.Remove)
		case a.Change != nil:
			all.changes = append(all.changes, &File{Path: a.Change.Path, PartitionValues: a.Change.PartitionValues, Size: a.Change.Size})
		case a.Protocol != nil:
			all.protocol = a.Protocol
		case a.Metadata != nil:
			all.metadata = a.Metadata
		case a.App != nil:
			all.apps = append(all.apps, *a.App)
		case a.Domain != nil:
			all.domains = append(all.domains, *a.Domain)
		case a.Sidecar != nil:
			all.sidecars = append(all.sidecars, *a.Sidecar)
		case a.Info != nil:
			all.info = string(a.Info)
		}
	}
}

// fileKey is a file's identity: one path may leave and enter the table in one commit, with another deletion vector.
type fileKey struct{ path, deleted string }

func keyOf(uri string, dv *DeletionVector) fileKey {
	key := fileKey{path: unescape(uri)}
	if dv != nil {
		key.deleted = dv.StorageType + dv.PathOrInlineDv
		if dv.Offset != nil {
			key.deleted += "@" + strconv.Itoa(int(*dv.Offset))
		}
	}
	return key
}

func (f *File) key() fileKey      { return keyOf(f.Path, f.DeletionVector) }
func (t *Tombstone) key() fileKey { return keyOf(t.Path, t.DeletionVector) }

// unescape leaves alone a path that its writer never escaped.
func unescape(uri string) string {
	if !strings.Contains(uri, "%") {
		return uri
	}
	if path, err := url.PathUnescape(uri); err == nil {
		return path
	}
	return uri
}

// EscapePath formats a path below the table as a [File.Path].
func EscapePath(relative string) string {
	return strings.NewReplacer(":", "%3A", "+", "%2B").Replace((&url.URL{Path: relative}).EscapedPath())
}

func isAbsolute(uri string) bool {
	first, _, nested := strings.Cut(uri, "/")
	return nested && (first == "" || strings.HasSuffix(first, ":") && !strings.Contains(first, "="))
}

func locate(dir, uri string) string {
	path := unescape(uri)
	if isAbsolute(uri) {
		if canonical, err := store.Canonical(path); err == nil {
			return canonical
		}
		return path
	}
	if strings.Contains(path, "./") || strings.Contains(path, "//") {
		return store.Join(dir, path)
	}
	return dir + "/" + path
}

// Locate gives the place in the store of a [File.Path].
func (t *Table) Locate(uri string) string { return locate(t.dir, uri) }
