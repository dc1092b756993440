package delta

import (
	"errors"
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Snapshot is a table at one version: its definition, its files, and how far each application has come.
//
// It results from replaying the log, in which a later action on a file overrides an earlier one. A snapshot
// is never changed, so any number of goroutines may read it, and later snapshots share its files.
type Snapshot struct {
	Table   *Table
	Version int64
	Definition
	Files      []*File
	Tombstones []*Tombstone
	Apps       map[string]AppVersion
	Domains    map[string]Domain

	fingerprint fingerprint
	timestamp   int64 // of the version's commit, if that has been read and holds one
}

// Empty is the state before version 0, and the Base of the transaction that creates the table.
func (t *Table) Empty() *Snapshot { return &Snapshot{Table: t, Version: -1} }

// Exists reports whether s is a version of a table, and not [Table.Empty].
func (s *Snapshot) Exists() bool { return s.Version >= 0 }

// AppVersion is the last version that an application has committed, if any.
func (s *Snapshot) AppVersion(appID string) (int64, bool) {
	app, found := s.Apps[appID]
	return app.Version, found && (app.Version != noAppVersion || !isShoalApp(appID))
}

// after gives the snapshot that some consecutive commits lead to.
func (s *Snapshot) after(commits []*commit) (*Snapshot, error) {
	if len(commits) == 0 {
		return s, nil
	}
	last := commits[len(commits)-1]
	next := &Snapshot{Table: s.Table, Version: last.version, Definition: s.Definition, fingerprint: last.fingerprint}
	next.timestamp = stampOf(last)
	next.Apps, next.Domains = map[string]AppVersion{}, map[string]Domain{}
	maps.Copy(next.Apps, s.Apps)
	maps.Copy(next.Domains, s.Domains)
	for _, c := range commits {
		if c.protocol != nil {
			next.Protocol = *c.protocol
		}
		if c.metadata != nil {
			next.Metadata = *c.metadata
		}
		for _, app := range c.apps {
			next.Apps[app.AppID] = app
		}
		for _, domain := range c.domains {
			next.Domains[domain.Domain] = domain
			if domain.Removed {
				delete(next.Domains, domain.Domain)
			}
		}
	}
	next.Files, next.Tombstones = reconcile(s, commits)
	if next.Protocol.MinReaderVersion == 0 || next.Metadata.SchemaString == "" {
		return nil, damaged(s.Table.inLog(""), errors.New("it has no protocol or no metadata"))
	}
	if err := next.Protocol.checkReadable(); err != nil {
		return nil, err
	}
	if err := next.interpret(next.Domains[clusteringDomain].Configuration); err != nil {
		return nil, fault.From(err, "DELTA_LOG_DAMAGED")
	}
	zones := next.PartitionZones()
	for _, c := range commits {
		zones.tagFiles(c)
	}
	return next, nil
}

// reconcile keeps the newest action on each file, in the order of the log. The files of the oldest
// source, which are nearly all, are only looked up among the few that came later.
func reconcile(s *Snapshot, commits []*commit) (files []*File, tombstones []*Tombstone) {
	oldest := &actions{adds: s.Files, removes: s.Tombstones}
	if !s.Exists() && commits[0].version > 0 {
		oldest, commits = &commits[0].actions, commits[1:]
	}
	seen := map[fileKey]bool{}
	for _, c := range slices.Backward(commits) {
		for _, add := range slices.Backward(c.adds) {
			if key := add.key(); !seen[key] {
				seen[key], files = true, append(files, add)
			}
		}
		for _, remove := range c.removes {
			if key := remove.key(); !seen[key] {
				seen[key], tombstones = true, append(tombstones, remove)
			}
		}
	}
	slices.Reverse(files)
	return append(unseen(oldest.adds, seen, len(files)), files...), append(unseen(oldest.removes, seen, len(tombstones)), tombstones...)
}

func unseen[T interface{ key() fileKey }](all []T, seen map[fileKey]bool, room int) []T {
	kept := make([]T, 0, len(all)+room)
	for _, item := range all {
		if len(seen) == 0 || !seen[item.key()] {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without lists the files of s that other does not have.
func (s *Snapshot) Without(other *Snapshot) []*File { return unseen(s.Files, keysOf(other.Files), 0) }

func keysOf(files []*File) map[fileKey]bool {
	keys := make(map[fileKey]bool, len(files))
	for _, f := range files {
		keys[f.key()] = true
	}
	return keys
}
