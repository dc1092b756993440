package parquet

import (
	"context"
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Summarize counts the rows of a file that any program may have written, and with withStats also bounds its columns.
//
// It takes the bounds from the footer where it can. It reads a top-level column of floats, because other
// writers leave NaN out of their bounds, and a column of numbers or times that the footer has no statistics for.
func Summarize(
	ctx context.Context, in format.Input, file store.Entry, columns types.Schema, withStats bool,
) (rows int64, summaries []format.ColumnSummary, err error) {
	f, err := loadFooter(ctx, in, file)
	if err != nil {
		return 0, nil, err
	}
	b, err := bind(f.schema, columns)
	if err != nil || !withStats {
		return f.rows(), nil, fileError(file.Path, "", err)
	}
	summaries = f.summarize(nil, nil, columns, b.columns)
	for i := range summaries {
		s := &summaries[i]
		unknown := s.Nulls < 0 || s.Nulls < f.rows() && (s.Type.IsFloating() || !s.HasMin || !s.HasMax)
		if s.Type.IsFloating() {
			s.HasMin, s.HasMax = false, false
		}
		if unknown && len(s.Path) == 1 && (s.Type.IsFloating() || s.Type.IsIntegral() || s.Type.IsDatetime()) {
			if err := f.measure(ctx, in, columns[columns.Index(s.Path[0])], s); err != nil {
				return 0, nil, err
			}
		}
	}
	return f.rows(), summaries, nil
}

// summarize appends the footer's statistics of each column, and of each field of a struct, over all row groups.
func (f *footer) summarize(
	summaries []format.ColumnSummary, parent []string, fields types.Schema, columns []*boundColumn,
) []format.ColumnSummary {
	for i, column := range columns {
		path := append(slices.Clip(parent), fields[i].Name)
		if column.want.IsScalar() {
			summaries = append(summaries, f.summarizeLeaf(path, column))
		} else if column.want.Kind == types.KindStruct {
			summaries = f.summarize(summaries, path, column.want.Fields, column.children)
		}
	}
	return summaries
}

func (f *footer) summarizeLeaf(path []string, column *boundColumn) format.ColumnSummary {
	t, isFirst := column.want, true
	all := format.ColumnSummary{Path: path, Type: t}
	if column.source == nil {
		for _, group := range f.groups {
			all.Nulls += group.Rows
		}
		return all
	}
	for i, group := range f.groups {
		if group.Rows == 0 {
			continue
		}
		stats := f.groupStats(nil, i, column)
		if nulls := group.Columns[column.source.leaf.index].Meta.Statistics.Nulls; nulls.Valid && all.Nulls >= 0 {
			all.Nulls += nulls.V
		} else if !stats.NoNulls {
			all.Nulls = -1
		}
		if stats.AllNull {
			continue
		}
		if isFirst || vector.CompareValues(t, stats.Min, all.Min) < 0 {
			all.Min = stats.Min
		}
		if isFirst || vector.CompareValues(t, stats.Max, all.Max) > 0 {
			all.Max = stats.Max
		}
		all.HasMin = stats.HasMin && (all.HasMin || isFirst)
		all.HasMax = stats.HasMax && (all.HasMax || isFirst)
		isFirst = false
	}
	return all
}

// measure fills in the summary of a column of floats, integers or times by reading all its values.
func (f *footer) measure(ctx context.Context, in format.Input, column types.Field, s *format.ColumnSummary) error {
	r, err := Format{}.NewReader(ctx, in, format.Request{Columns: types.Schema{column}})
	if err != nil {
		return err
	}
	defer r.Close()
	if err := r.Open(format.Split{File: f.file, End: f.rows()}); err != nil {
		return err
	}
	// Floats are compared by their ordered bits, in which NaN is the greatest value.
	low, high, nulls := int64(math.MaxInt64), int64(math.MinInt64), int64(0)
	var scratch vector.Vector
	for {
		_, rows, err := r.Next()
		if err != nil {
			return err
		} else if rows == 0 {
			break
		}
		v, err := r.Column(0, nil)
		if err != nil {
			return err
		}
		v = v.Flat(&scratch)
		for row := range rows {
			switch {
			case v.IsNull(row):
				nulls++
			case v.Class == vector.Floats:
				x := vector.OrderedBits(v.Floats[row])
				low, high = min(low, x), max(high, x)
			default:
				low, high = min(low, v.Ints[row]), max(high, v.Ints[row])
			}
		}
	}
	s.Nulls = nulls
	s.Min = vector.Value{Int: low}
	s.Max = vector.Value{Int: high}
	if s.Type.IsFloating() {
		s.Min, s.Max = vector.Value{Float: vector.FromOrderedBits(low)}, vector.Value{Float: vector.FromOrderedBits(high)}
	}
	s.HasMin = low <= high && !math.IsNaN(s.Max.Float)
	s.HasMax = s.HasMin
	return nil
}
