package driver

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

const cleanUpTimeout = time.Minute

// files is what a query must remove from storage when it ends.
type files struct {
	probe    string // the file with which executors check that they share the output folder
	write    *plan.Write
	unwanted map[string]bool // the attempts at that write that do not count, as far as is known
}

// paths picks files that tell whether an executor sees what the driver does: a few of each scan's,
// and one that is made for the purpose where the query writes.
func (r *runner) paths(ctx context.Context) (paths []protocol.Path, err error) {
	seen := map[string]bool{}
	add := func(label, path string) {
		if !seen[path] && !store.IsInherited(path) && !store.IsWeb(path) {
			seen[path], paths = true, append(paths, protocol.Path{Label: label, File: store.Entry{Path: path}})
		}
	}
	r.query.Plan.WalkOnce(func(node *plan.Node) {
		if op, ok := node.Op.(*plan.Scan); ok && len(op.Files) > 0 {
			for _, f := range []int{0, len(op.Files) / 2, len(op.Files) - 1} {
				add(op.Files[f].Path, op.Files[f].Path)
			}
		}
	})
	files := r.query.Files.Store
	if op, ok := r.query.Plan.Op.(*plan.Write); ok {
		r.files.probe = store.Join(op.Dir, ".shoal-probe-"+strings.ToLower(rand.Text()))
		if err := store.WriteFile(ctx, files, r.files.probe, nil, store.Replace); err != nil {
			return nil, err
		}
		add(op.Dir, r.files.probe)
	}
	// A file that the driver cannot see either is left to the scan, which may not need it.
	_ = store.Each(paths, func(i int, path protocol.Path) error {
		paths[i].File, _ = files.Stat(ctx, path.File.Path)
		return nil
	})
	return slices.DeleteFunc(paths, func(p protocol.Path) bool { return p.File.Path == "" }), ctx.Err()
}

// expect records an attempt that may write files.
func (f *files) expect(root *plan.Node, attempt transfer.Attempt) {
	if op, ok := root.Op.(*plan.Write); ok {
		f.write = op
		if f.unwanted == nil {
			f.unwanted = map[string]bool{}
		}
		f.unwanted[attempt.String()] = true
	}
}

// keep says that a stage's files count.
func (f *files) keep(s *stage) {
	for _, t := range s.tasks {
		delete(f.unwanted, t.attempt.String())
	}
}

// cleanUp does what it can. A file that stays behind is never committed, so nothing reads it.
func (r *runner) cleanUp() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), cleanUpTimeout)
	defer cancel()
	files, f := r.query.Files.Store, &r.files
	if f.probe != "" {
		_ = files.Delete(ctx, f.probe)
	}
	if len(f.unwanted) == 0 {
		return
	}
	entries, _ := files.List(ctx, f.write.Dir, store.ListOptions{Recursive: true})
	_ = store.Each(entries, func(_ int, entry store.Entry) error {
		_, rest, ours := strings.Cut(store.Base(entry.Path), f.write.Prefix)
		stem, _, _ := strings.Cut(rest, ".")
		if ours && f.unwanted[stem[strings.LastIndexByte(stem, '-')+1:]] {
			_ = files.Delete(ctx, entry.Path)
		}
		return nil
	})
}
