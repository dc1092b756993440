package objects

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"

	"gocloud.dev/blob"

	"github.com/shoal-engine/shoal/io/store"
)

const (
	// PartSize is the size of each part of a large upload, which can have 10,000 of them.
	PartSize = 8 << 20
	// PartsAtOnce is how many parts of one object are under way together.
	PartsAtOnce = 4

	tokenKey = "shoaltoken"
)

// writer holds a small object back, so that it can be sent again, and streams a large one in parts.
type writer struct {
	object
	ctx     context.Context
	cancel  context.CancelFunc
	options blob.WriterOptions
	held    []byte
	upload  *blob.Writer
}

// Create implements store.Store.
func (s *Store) Create(ctx context.Context, path string, mode store.CreateMode) (store.Writer, error) {
	o, err := s.locate(ctx, path)
	if err != nil {
		return nil, err
	}
	w := &writer{object: o, options: blob.WriterOptions{
		ContentType: "application/octet-stream", BufferSize: PartSize, MaxConcurrency: PartsAtOnce, BeforeWrite: o.bucket.BeforeWrite,
	}}
	w.options.IfNotExist = mode == store.Exclusive
	w.options.Metadata = map[string]string{tokenKey: rand.Text()}
	w.ctx, w.cancel = context.WithCancel(ctx)
	return w, nil
}

func (w *writer) Write(p []byte) (n int, err error) {
	if w.upload == nil && len(w.held)+len(p) <= PartSize {
		w.held = append(w.held, p...)
		return len(p), nil
	}
	if w.upload == nil {
		if w.upload, err = w.bucket.NewWriter(w.ctx, w.key, &w.options); err == nil {
			_, err = w.upload.Write(w.held)
		}
		w.held = nil
	}
	if err == nil {
		n, err = w.upload.Write(p)
	}
	if err != nil {
		w.cancel() // so that no Commit can publish a part of the object
	}
	return n, w.failure("write", err)
}

// Commit finishes the upload. After a failure it looks for its own random token in the object's metadata, because
// the SDK may have sent the last request twice, and been refused on account of the first. If there is no object,
// it tries again: S3 answers 409 while another conditional write is under way, and that write may yet fail.
func (w *writer) Commit() error {
	defer w.Abort()
	upload := w.upload
	for failures := 1; ; failures++ {
		err := w.ctx.Err()
		if err == nil && upload != nil {
			err, w.upload = upload.Close(), nil
		} else if err == nil {
			options := w.options
			err = w.bucket.WriteAll(w.ctx, w.key, w.held, &options)
		}
		if err = w.failure("write", err); err == nil || errors.Is(err, fs.ErrPermission) {
			return err
		}
		attributes, statErr := w.bucket.Attributes(w.ctx, w.key)
		statErr = w.failure("stat", statErr)
		switch {
		case statErr == nil && attributes.Metadata[tokenKey] == w.options.Metadata[tokenKey]:
			return nil
		case !w.options.IfNotExist:
			return err
		case statErr == nil:
			return &fs.PathError{Op: "create", Path: w.path, Err: fs.ErrExist}
		case !errors.Is(statErr, fs.ErrNotExist):
			return fmt.Errorf("cannot tell whether %s was written: %w", w.path, statErr)
		case upload != nil || failures == attempts || errors.Is(err, fs.ErrNotExist) || wait(w.ctx, failures) != nil:
			return err
		}
	}
}

func (w *writer) Abort() {
	w.cancel()
	if w.upload != nil {
		_ = w.upload.Close() // after cancel, this discards the parts
	}
	w.upload, w.held = nil, nil
}
