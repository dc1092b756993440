package parquet

import (
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"
)

// Every query waits for its footers, and each footer must be checked anyway. So these functions take the fields
// that a reader needs during that check. docs/architecture.md has the gain over a second pass with the library's
// decoder. The numbers are the field ids of parquet.thrift.

// fileMeta reads a footer, and finds where its schema ends.
func (r *thriftReader) fileMeta() (m fileMeta, schemaEnd int) {
	complete := false
	r.fields(func(f field) bool {
		switch f {
		case field{2, thrift.LIST}:
			r.list(nil)
			schemaEnd = r.at
		case field{4, thrift.LIST}:
			columns := 0
			r.list(func() {
				group := r.rowGroup(columns)
				m.RowGroups, columns = append(m.RowGroups, group), len(group.Columns)
			})
			complete = true
		case field{5, thrift.LIST}:
			r.list(func() {
				var pair optionalValue
				start := r.at
				r.fields(nil)
				if r.err == nil {
					r.err = decodeChecked(r.data[start:r.at], &pair)
				}
				m.KeyValues = append(m.KeyValues, pair)
			})
		case field{6, thrift.BINARY}:
			m.CreatedBy = string(r.bytes())
		default:
			return false
		}
		return true
	})
	if !complete {
		r.fail(errThrift)
	}
	return m, schemaEnd
}

func (r *thriftReader) rowGroup(columns int) rowGroup {
	group := rowGroup{Columns: make([]columnChunk, 0, columns), Rows: -1}
	r.fields(func(f field) bool {
		switch f {
		case field{1, thrift.LIST}:
			r.list(func() {
				group.Columns = append(group.Columns, columnChunk{})
				r.columnChunk(&group.Columns[len(group.Columns)-1])
			})
		case field{3, thrift.I64}:
			group.Rows = r.integer()
		default:
			return false
		}
		return true
	})
	return group
}

func (r *thriftReader) columnChunk(c *columnChunk) {
	r.fields(func(f field) bool {
		switch f {
		case field{1, thrift.BINARY}:
			c.OtherFile = string(r.bytes())
		case field{3, thrift.STRUCT}:
			r.columnMeta(&c.Meta)
		case field{4, thrift.I64}:
			c.OffsetIndexOffset = r.integer()
		case field{5, thrift.I32}:
			c.OffsetIndexLength = int32(r.integer())
		case field{6, thrift.I64}:
			c.ColumnIndexOffset = r.integer()
		case field{7, thrift.I32}:
			c.ColumnIndexLength = int32(r.integer())
		default:
			return false
		}
		return true
	})
}

func (r *thriftReader) columnMeta(m *columnMeta) {
	r.fields(func(f field) bool {
		switch f {
		case field{1, thrift.I32}:
			m.Type = meta.Type(r.integer())
		case field{4, thrift.I32}:
			m.Codec = meta.CompressionCodec(r.integer())
		case field{5, thrift.I64}:
			m.Values = r.integer()
		case field{6, thrift.I64}:
			m.Bytes = r.integer()
		case field{7, thrift.I64}:
			m.CompressedSize = r.integer()
		case field{9, thrift.I64}:
			m.DataOffset = r.integer()
		case field{11, thrift.I64}:
			m.DictionaryOffset = r.integer()
		case field{12, thrift.STRUCT}:
			r.statistics(&m.Statistics)
		case field{14, thrift.I64}:
			m.BloomOffset = r.integer()
		default:
			return false
		}
		return true
	})
}

func (r *thriftReader) statistics(s *statistics) {
	r.fields(func(f field) bool {
		switch f {
		case field{1, thrift.BINARY}:
			s.SignedMax = r.bytes()
		case field{2, thrift.BINARY}:
			s.SignedMin = r.bytes()
		case field{3, thrift.I64}:
			s.Nulls = thrift.New(r.integer())
		case field{4, thrift.I64}:
			s.Distinct = r.integer()
		case field{5, thrift.BINARY}:
			s.Max = r.bytes()
		case field{6, thrift.BINARY}:
			s.Min = r.bytes()
		default:
			return false
		}
		return true
	})
}
