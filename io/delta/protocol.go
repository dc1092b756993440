package delta

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Protocol says what readers and writers of a table must understand.
type Protocol struct {
	MinReaderVersion int      `json:"minReaderVersion"`
	MinWriterVersion int      `json:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitzero"`
	WriterFeatures   []string `json:"writerFeatures,omitzero"`
}

// The versions from which features are listed by name.
const (
	listingReader = 3
	listingWriter = 7
)

// feature is a table feature of the protocol. used, if set, reports whether a definition needs it.
type feature struct {
	name     string
	writer   int  // the version that implies it, or 0 if it must be listed
	readers  bool // readers must understand it too
	readOnly bool
	used     func(*Definition) bool
}

func flagged(property string) func(*Definition) bool {
	return func(d *Definition) bool { return d.Enabled(property) }
}

func annotated(prefix string) func(*Definition) bool {
	return func(d *Definition) bool {
		return d.Columns.contains(func(c *Column) bool {
			for key := range c.Metadata {
				if strings.HasPrefix(key, prefix) {
					return true
				}
			}
			return false
		})
	}
}

func isClustered(d *Definition) bool { return d.Clustering != nil }

// features are those that this package knows. A table with any other is refused.
var features = []feature{
	{name: "appendOnly", writer: 2, used: flagged(AppendOnly)},
	{name: "invariants", writer: 2, used: func(d *Definition) bool {
		return d.Columns.contains(func(c *Column) bool { return c.NotNull })
	}},
	{name: "checkConstraints", writer: 3, used: func(d *Definition) bool {
		for key := range d.Metadata.Configuration {
			if strings.HasPrefix(key, ConstraintPrefix) {
				return true
			}
		}
		return false
	}},
	{name: "changeDataFeed", writer: 4, used: flagged(ChangeDataFeed)},
	{name: "generatedColumns", writer: 4, used: annotated(GenerationKey)},
	{name: "columnMapping", writer: 5, readers: true, used: (*Definition).MapsColumns},
	{name: "identityColumns", writer: 6, used: annotated(identityPrefix)},
	{name: "deletionVectors", readers: true, used: flagged(DeletionVectors)},
	{name: "timestampNtz", readers: true, used: func(d *Definition) bool {
		return d.Columns.contains(func(c *Column) bool { return c.Type.Kind == types.KindTimestampNTZ })
	}},
	{name: "typeWidening", readers: true, used: flagged(TypeWidening)},
	{name: "typeWidening-preview", readers: true},
	{name: "allowColumnDefaults", used: annotated(DefaultKey)},
	{name: "clustering", used: isClustered},
	{name: "domainMetadata", used: isClustered},
	{name: "vacuumProtocolCheck", readers: true},
	{name: "variantType", readers: true, used: func(d *Definition) bool {
		return d.Columns.contains(func(c *Column) bool { return c.Type.Kind == types.KindVariant })
	}},
	{name: "variantType-preview", readers: true},
	{name: "variantShredding", readers: true},
	{name: "variantShredding-preview", readers: true},
	{name: "v2Checkpoint", readers: true, used: (*Definition).wantsV2Checkpoints},
	{name: rowTrackingFeature, used: flagged(RowTracking)},
	{name: "inCommitTimestamp", used: flagged(inCommitTimestamps)},
	{name: "icebergCompatV1", readOnly: true, used: flagged("delta.enableIcebergCompatV1")},
	{name: "icebergCompatV2", readOnly: true, used: flagged("delta.enableIcebergCompatV2")},
}

func featureNamed(name string) (feature, bool) {
	if i := slices.IndexFunc(features, func(f feature) bool { return strings.EqualFold(f.name, name) }); i >= 0 {
		return features[i], true
	}
	return feature{name: name}, false
}

// Features lists the table's features, whether they are named or implied by its version.
func (p Protocol) Features() []string {
	if p.MinWriterVersion >= listingWriter {
		return slices.Clone(p.WriterFeatures)
	}
	var implied []string
	for _, f := range features {
		if f.writer > 0 && f.writer <= p.MinWriterVersion && (!f.readers || p.MinReaderVersion > 1) {
			implied = append(implied, f.name)
		}
	}
	return implied
}

func (p Protocol) checkReadable() error {
	if p.MinReaderVersion > listingReader {
		return fault.New("DELTA_INVALID_PROTOCOL_VERSION",
			"the table needs reader version %d, and Shoal has version %d", p.MinReaderVersion, listingReader)
	}
	for _, name := range p.ReaderFeatures {
		if _, known := featureNamed(name); !known {
			return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_READ", "reading a table with the feature %s is not supported", name)
		}
	}
	return nil
}

// CheckWritable refuses a table with a feature that a writer must honour and this one cannot.
func (d *Definition) CheckWritable() error {
	if v := d.Protocol.MinWriterVersion; v > listingWriter {
		return fault.New("DELTA_INVALID_PROTOCOL_VERSION",
			"the table needs writer version %d, and Shoal has version %d", v, listingWriter)
	}
	for _, name := range d.Protocol.Features() {
		if f, known := featureNamed(name); !known || f.readOnly {
			return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "writing a table with the feature %s is not supported", name)
		}
	}
	return nil
}

// raiseProtocol gives d the lowest protocol that has its present features and those that it uses or asks for.
func (d *Definition) raiseProtocol() error {
	p, configuration := &d.Protocol, d.Metadata.Configuration
	names := p.Features()
	reader, _ := strconv.Atoi(configuration[minReaderVersion])
	writer, _ := strconv.Atoi(configuration[minWriterVersion])
	reader = max(1, reader, p.MinReaderVersion)
	writer = max(2, writer, p.MinWriterVersion)
	for key := range configuration {
		if name, asked := strings.CutPrefix(key, featurePrefix); asked {
			f, _ := featureNamed(name)
			names, writer = append(names, f.name), max(writer, listingWriter)
		} else if key != minReaderVersion && key != minWriterVersion {
			continue
		}
		delete(configuration, key)
	}
	for _, f := range features {
		if f.used != nil && f.used(d) && !slices.Contains(names, f.name+"-preview") {
			names = append(names, f.name)
		}
	}
	if slices.Contains(names, rowTrackingFeature) {
		names = append(names, "domainMetadata") // which holds the highest row id
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	readerNames := []string{}
	for _, name := range names {
		f, _ := featureNamed(name)
		writer = max(writer, f.writer)
		if f.writer == 0 {
			writer = max(writer, listingWriter)
		}
		if f.readers {
			readerNames, reader = append(readerNames, name), max(reader, 2)
			if f.writer == 0 {
				reader = max(reader, listingReader)
			}
		}
	}
	raised := Protocol{MinReaderVersion: reader, MinWriterVersion: writer}
	if reader >= listingReader {
		raised.ReaderFeatures = readerNames
		raised.MinWriterVersion = max(writer, listingWriter)
	}
	if raised.MinWriterVersion >= listingWriter {
		raised.WriterFeatures = append([]string{}, names...)
	}
	if !p.equal(raised) {
		*p = raised
	}
	return p.checkReadable()
}

func (p Protocol) equal(o Protocol) bool {
	sorted := func(names []string) []string { return slices.Sorted(slices.Values(names)) }
	return p.MinReaderVersion == o.MinReaderVersion && p.MinWriterVersion == o.MinWriterVersion &&
		slices.Equal(sorted(p.WriterFeatures), sorted(o.WriterFeatures))
}
