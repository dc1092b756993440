package json

import "github.com/shoal-engine/shoal/io/format"

// NewFileLayout implements [format.SingleFileWritable]. Such a file comes without a schema,
// so each record has all the keys unless an option says otherwise.
func (f Format) NewFileLayout(out format.Output) (format.Layout, error) {
	out.Options = f.Options().Override(format.Options{ignoreNullFieldsOption.Key(): "false"}, out.Options)
	return newLayout(out)
}
