package parquet

import (
	"context"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/json"
)

// rescue says how one file schema is read with the option rescuedDataColumn. A misfit is a column of the file that the
// declared schema lacks, that has a field which it lacks, or that cannot be read as its declared type.
type rescue struct {
	// request is for the plain reader. It asks for no column that it cannot read, and ends with the misfits.
	request format.Request
	misfits types.Schema // none unless the rescued data is read
	column  int          // the position of the rescued data in the request, or -1
}

// absent stands in a request for a column that must be NULL. No file has a column of this name.
func absent(t types.Type) types.Field { return types.Field{Name: "\x00", Type: t} }

func newRescue(s *schema, request format.Request, options format.Options) rescue {
	r := rescue{request: request, column: format.RescuedPosition(request.Columns, options)}
	columns := slices.Clone(request.Columns)
	if r.column >= 0 {
		columns[r.column] = absent(types.String)
	}
	declared := format.WithoutRescued(request.Declared, options)
	for _, own := range inferred(s.root.field.Type).Fields {
		at := declared.Index(own.Name)
		fits := at >= 0 && covers(declared[at].Type, own.Type)
		if at >= 0 {
			if _, err := bind(s, declared[at:at+1]); err != nil {
				fits = false
				if wanted := columns.Index(own.Name); wanted >= 0 {
					columns[wanted] = absent(columns[wanted].Type)
				}
			}
		}
		if !fits && r.column >= 0 {
			r.misfits = append(r.misfits, own)
		}
	}
	r.request.Columns = append(columns, r.misfits...)
	if request.MayMatch != nil {
		r.request.MayMatch = func(stats func(int) format.Stats) bool { return request.MayMatch(r.correct(stats)) }
	}
	return r
}

// covers reports whether a declared type has every field of a file's type, at any depth.
func covers(declared, own types.Type) bool {
	if declared.Kind != own.Kind {
		return true // Binding the column tells whether it can be read.
	}
	for i, field := range own.Fields {
		if own.Kind == types.KindStruct {
			i = types.Schema(declared.Fields).Index(field.Name)
		}
		if i < 0 || !covers(declared.Fields[i].Type, field.Type) {
			return false
		}
	}
	return true
}

// correct withdraws the plain reader's claim that the rescued data is all NULL, where there are misfits.
func (r *rescue) correct(stats func(int) format.Stats) func(int) format.Stats {
	return func(column int) format.Stats {
		if column == r.column && len(r.misfits) > 0 {
			return format.Stats{}
		}
		return stats(column)
	}
}

// rescuingReader is a reader that is made anew for each file schema, and whose rescued data is the misfits as JSON.
type rescuingReader struct {
	*reader
	rescue
	ctx       context.Context
	given     format.Request
	schema    *schema
	path      string
	appenders []textfile.Appender // for each misfit
	values    []*vector.Vector
	out       vector.Vector
}

func (r *rescuingReader) Open(split format.Split) error {
	f, err := loadFooter(r.ctx, r.in, split.File)
	if err != nil {
		return err
	}
	r.path = split.File.Path
	if f.schema != r.schema {
		_ = r.Close() // Nothing was written, so nothing can be lost.
		r.schema, r.rescue = f.schema, newRescue(f.schema, r.given, r.in.Options)
		r.reader = newReader(r.ctx, r.in, r.rescue.request)
		common := new(textfile.OptionParser).Common(r.in.Zone)
		r.appenders = r.appenders[:0]
		for _, misfit := range r.misfits {
			r.appenders = append(r.appenders, json.Appender(&common, misfit.Type, true))
		}
	}
	return r.reader.Open(split)
}

func (r *rescuingReader) Summary() (func(column int) format.Stats, int64) {
	stats, end := r.reader.Summary()
	return r.correct(stats), end
}

func (r *rescuingReader) Column(column int, rows []int32) (*vector.Vector, error) {
	if column != r.column || len(r.misfits) == 0 {
		return r.reader.Column(column, rows)
	}
	r.values = r.values[:0]
	for i := range r.misfits {
		v, err := r.reader.Column(len(r.given.Columns)+i, rows)
		if err != nil {
			return nil, err
		}
		r.values = append(r.values, v)
	}
	out := &r.out
	out.Reset(types.String, r.values[0].Len)
	for row := range out.Len {
		start := len(out.Data)
		out.Data = append(out.Data, '{')
		for i, v := range r.values {
			if v, at := v.Entry(row); !v.IsNull(at) {
				out.Data = append(text.AppendJSONString(out.Data, []byte(r.misfits[i].Name)), ':')
				out.Data = append(r.appenders[i](out.Data, v, at), ',')
			}
		}
		textfile.EndRescued(out, row, start, r.path)
	}
	return out, nil
}
