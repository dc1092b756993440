package textfile

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// A line break may stand inside a record, so the start of a split is guessed from the text nearby. The guess is proved
// when the previous split's last record ends exactly there. If it does not, the statement starts over without splits.
const (
	splitsKey      = "shoal.splits" // where this is not set, files are not split
	splitsGuessed  = "guessed"
	splitsVerified = "verified"

	// SplitSizeOption sets the size of splits in bytes, so that tests can split small files.
	SplitSizeOption = "shoal.splitsize"

	sampleBytes  = 1 << 20
	sampledFiles = 32
)

// BoundaryFinder looks at the head of a file. It returns where the first record begins in Source.Data, and a function
// that finds the start of a record in a window from the middle of the file, or returns -1.
type BoundaryFinder func(head *Source) (first int, findRecord func(window []byte) int, err error)

// WithSureSplits returns the options with which Split cuts files whose boundaries need no proof.
func WithSureSplits(given format.Options) format.Options {
	options := format.Options{splitsKey: splitsVerified}
	maps.Copy(options, given)
	return options
}

func splitSize(in format.Input, file store.Entry) int64 {
	if size, _ := strconv.ParseInt(in.Options[SplitSizeOption], 10, 64); size > 0 {
		return size
	}
	return min(max(file.Size/64, 4<<20), 32<<20)
}

// Split cuts a file at the starts of records.
func Split(
	ctx context.Context, in format.Input, c *Common, file store.Entry, findBoundaries BoundaryFinder,
) ([]format.Split, error) {
	size := splitSize(in, file)
	if file.Size <= size || in.Options[splitsKey] == "" {
		return []format.Split{Whole(file)}, nil
	}
	head := NewSource(ctx, in, c.Charset)
	defer head.Close()
	if err := head.Open(Whole(file)); err != nil || !head.Plain {
		return []format.Split{Whole(file)}, err
	}
	first, findRecord, err := findBoundaries(head)
	if err != nil {
		return nil, err
	}
	parts := (file.Size + size - 1) / size
	starts := make([]int64, parts)
	err = store.Each(starts[1:], func(i int, _ int64) error {
		at := file.Size / parts * int64(i+1)
		if at <= head.offset+int64(first) {
			return nil
		}
		window := make([]byte, min(HeadSize/4, file.Size-at), HeadSize+Padding)
		for {
			if n, err := head.file.ReadAt(window, at); n < len(window) {
				return head.unreadable(err)
			}
			if found := findRecord(window); found >= 0 {
				starts[i+1] = at + int64(found)
			} else if longest := min(HeadSize, file.Size-at); int64(len(window)) < longest {
				window = window[:longest]
				continue
			}
			return nil
		}
	})
	starts = append(starts, file.Size)
	slices.Sort(starts)
	starts = slices.Compact(starts)
	splits := make([]format.Split, len(starts)-1)
	for i := range splits {
		splits[i] = format.Split{File: file, Start: starts[i], End: starts[i+1], Bytes: starts[i+1] - starts[i]}
	}
	return splits, err
}

// Inferrer examines the records of a split that is open, until Source.Offset passes limit.
type Inferrer[T any] func(s *Source, limit int64) (found T, rows int64, err error)

// Sample does the part of Describe that both formats share. It runs infer over the first bytes of some of the files,
// or with format.Exact over all of their rows. It returns the findings in file order, and a Description that lacks
// only the schema. Sampled says whether any rows went unseen.
func Sample[T any](
	ctx context.Context, in format.Input, c *Common, files []store.Entry, findBoundaries BoundaryFinder, infer Inferrer[T],
) (found []T, d format.Description, sampled bool, err error) {
	d.Options = format.Options{}
	maps.Copy(d.Options, in.Options)
	d.Options[splitsKey] = splitsGuessed
	in.Options = d.Options
	if in.Options[format.Exact] == "true" {
		if found, d.Rows, err = inferFromAll(ctx, in, c, files, findBoundaries, infer); err == nil {
			d.Options[splitsKey] = splitsVerified
		} else if errors.Is(err, format.ErrWrongGuess) {
			delete(d.Options, splitsKey)
			found, d.Rows, err = inferFromAll(ctx, in, c, files, findBoundaries, infer)
		}
		return found, d, false, err
	}
	chosen := make([]format.Split, min(len(files), sampledFiles))
	for i := range chosen {
		chosen[i] = Whole(files[i*(len(files)-1)/max(len(chosen)-1, 1)])
	}
	limit := int64(sampleBytes)
	if len(chosen) > 4 {
		limit = HeadSize
	}
	found, rows, seenShare, err := inferSplits(ctx, in, c, chosen, limit, infer)
	var total, seen float64
	for i, split := range chosen {
		seen += seenShare[i] * float64(split.Bytes)
		sampled = sampled || seenShare[i] < 1
	}
	sampled = sampled || len(chosen) < len(files)
	for _, file := range files {
		total += float64(file.Size)
		d.Guessed = d.Guessed || file.Size > splitSize(in, file)
	}
	d.Rows = int64(math.Round(float64(rows) * total / max(seen, 1)))
	return found, d, sampled, err
}

func inferFromAll[T any](
	ctx context.Context, in format.Input, c *Common, files []store.Entry, findBoundaries BoundaryFinder, infer Inferrer[T],
) ([]T, int64, error) {
	splits := make([][]format.Split, len(files))
	err := store.Each(files, func(i int, file store.Entry) (err error) {
		splits[i], err = Split(ctx, in, c, file, findBoundaries)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	found, rows, _, err := inferSplits(ctx, in, c, slices.Concat(splits...), math.MaxInt64, infer)
	return found, rows, err
}

// inferSplits examines splits in parallel. It also returns the share of each split that was seen.
func inferSplits[T any](
	ctx context.Context, in format.Input, c *Common, splits []format.Split, limit int64, infer Inferrer[T],
) (found []T, rows int64, seenShare []float64, err error) {
	const usualCompression = 4
	found, seenShare = make([]T, len(splits)), make([]float64, len(splits))
	counts := make([]int64, len(splits))
	failures := make([]error, len(splits))
	workers := store.Parallel
	if len(splits) > 0 && store.IsLocal(splits[0].File.Path) {
		workers = min(workers, runtime.GOMAXPROCS(0)) // More would only push each other's text out of the cache.
	}
	idle := make(chan *Source, workers)
	for range workers {
		idle <- NewSource(ctx, in, c.Charset)
	}
	_ = store.Each(splits, func(i int, split format.Split) error {
		s := <-idle
		defer func() { s.Close(); idle <- s }()
		failures[i] = s.Open(split)
		if failures[i] != nil {
			return failures[i]
		}
		if limit == math.MaxInt64 {
			s.ReadAhead()
		}
		found[i], counts[i], failures[i] = infer(s, limit)
		seenShare[i] = 1
		if !s.EOF || len(s.Data) > 0 {
			seenShare[i] = float64(s.Offset()) / float64(split.Bytes)
			if !s.Plain {
				seenShare[i] = min(seenShare[i]/usualCompression, 0.9)
			}
		}
		return failures[i]
	})
	for _, n := range counts {
		rows += n
	}
	return found, rows, seenShare, cmp.Or(failures...) // The error that comes first in the files is reported.
}

// Name stands for some files in a message.
func Name(files []store.Entry) string {
	if len(files) == 0 {
		return "the folder"
	}
	return files[0].Path
}

// Pick is the given rows of v, which are all of them if nil. It may use scratch.
func Pick(v, scratch *vector.Vector, rows []int32) *vector.Vector {
	if rows == nil {
		return v
	}
	scratch.Take(v, rows)
	return scratch
}
