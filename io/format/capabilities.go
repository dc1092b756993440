package format

// Capabilities say what a file format offers beyond reading rows, so that the engine never has to
// know a format by its name. The zero value describes a plain text format.
type Capabilities struct {
	// Columnar files can be read one column at a time, so reading a few columns twice is cheap.
	Columnar bool
	// Statistics means that parts of a file record bounds on their values, by which a scan skips them.
	Statistics bool
	// RowPositions means that a reader knows the position of each row in its file.
	RowPositions bool
	// Typed files store the types of their columns. Those of other files are inferred from the text.
	Typed bool
	// Positional files may lack the names of their columns, which are then called _c0, _c1 and so on.
	// A declared schema is matched to such a file by position.
	Positional bool
	// AnyFile means that the format makes rows of any file, whatever format the file's name gives.
	AnyFile bool
}

// Capable is a Format that has some Capabilities.
type Capable interface {
	Capabilities() Capabilities
}

// CapabilitiesOf returns the capabilities of the named format. An unknown format has none.
func CapabilitiesOf(name string) Capabilities {
	found, _ := Lookup(name)
	if capable, ok := found.(Capable); ok {
		return capable.Capabilities()
	}
	return Capabilities{}
}
