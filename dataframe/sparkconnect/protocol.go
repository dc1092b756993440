package sparkconnect

import (
	"encoding/json"

	_ "github.com/apache/spark-connect-go/spark/client/base" // registers the protocol's messages
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// spark-connect-go keeps its generated types internal, and its DataFrame neither streams nor cancels.
// So the few messages that are needed stand here in protobuf's JSON form, which protojson checks
// against the library's descriptors.

type request struct {
	SessionID   string      `json:"sessionId"`
	UserContext userContext `json:"userContext"`
	ClientType  string      `json:"clientType"`

	Plan          *planMessage  `json:"plan,omitempty"`          // ExecutePlan
	OperationID   string        `json:"operationId,omitempty"`   // ExecutePlan, Interrupt
	InterruptType string        `json:"interruptType,omitempty"` // Interrupt
	Operation     *configSet    `json:"operation,omitempty"`     // Config
	ErrorID       string        `json:"errorId,omitempty"`       // FetchErrorDetails
	InputFiles    *analyzedPlan `json:"inputFiles,omitempty"`    // AnalyzePlan
}

type analyzedPlan struct {
	Plan planMessage `json:"plan"`
}

type userContext struct {
	UserID string `json:"userId"`
}

type configSet struct {
	Set struct {
		Pairs []keyValue `json:"pairs"`
	} `json:"set"`
}

type keyValue struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

type planMessage struct {
	Root    *relation       `json:"root,omitempty"`
	Command *commandMessage `json:"command,omitempty"`
}

type relation struct {
	Common         *relationCommon `json:"common,omitempty"`
	SQL            *sqlRelation    `json:"sql,omitempty"`
	Read           *readRelation   `json:"read,omitempty"`
	Local          *localRelation  `json:"localRelation,omitempty"`
	Project        *projection     `json:"project,omitempty"`
	Renamed        *renaming       `json:"toDf,omitempty"`
	Alias          *subqueryAlias  `json:"subqueryAlias,omitempty"`
	WithRelations  *withRelations  `json:"withRelations,omitempty"`
	CollectMetrics *collectMetrics `json:"collectMetrics,omitempty"`
	Cached         *cachedRelation `json:"cachedRemoteRelation,omitempty"`
}

type relationCommon struct {
	PlanID int64 `json:"planId"`
}

type sqlRelation struct {
	Query string `json:"query"`
}

type readRelation struct {
	Table  *namedTable `json:"namedTable,omitempty"`
	Source *dataSource `json:"dataSource,omitempty"`
}

type namedTable struct {
	Name    string            `json:"unparsedIdentifier"`
	Options map[string]string `json:"options,omitempty"`
}

type dataSource struct {
	Format  string            `json:"format"`
	Schema  string            `json:"schema,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	Paths   []string          `json:"paths"`
}

type localRelation struct {
	Data []byte `json:"data"` // an Arrow stream
}

type projection struct {
	Input       *relation    `json:"input"`
	Expressions []expression `json:"expressions"`
}

type renaming struct {
	Input *relation `json:"input"`
	Names []string  `json:"columnNames"`
}

type expression struct {
	Text struct {
		Expression string `json:"expression"`
	} `json:"expressionString"`
}

func expressions(texts ...string) []expression {
	all := make([]expression, len(texts))
	for i, text := range texts {
		all[i].Text.Expression = text
	}
	return all
}

type subqueryAlias struct {
	Input *relation `json:"input"`
	Alias string    `json:"alias"`
}

// withRelations has SQL see each reference, an alias, as a view.
type withRelations struct {
	Root       *relation   `json:"root"`
	References []*relation `json:"references"`
}

type collectMetrics struct {
	Input   *relation    `json:"input"`
	Name    string       `json:"name"`
	Metrics []expression `json:"metrics"`
}

type cachedRelation struct {
	ID string `json:"relationId"`
}

type commandMessage struct {
	Write      *writeOperation `json:"writeOperation,omitempty"`
	Checkpoint *checkpoint     `json:"checkpointCommand,omitempty"`
	Forget     *forgetCached   `json:"removeCachedRemoteRelationCommand,omitempty"`
}

type writeOperation struct {
	Input       *relation         `json:"input"`
	Format      string            `json:"source,omitempty"`
	Path        string            `json:"path,omitempty"`
	Table       *saveTable        `json:"table,omitempty"`
	Mode        string            `json:"mode"`
	PartitionBy []string          `json:"partitioningColumns,omitempty"`
	ClusterBy   []string          `json:"clusteringColumns,omitempty"`
	Options     map[string]string `json:"options,omitempty"`
}

type saveTable struct {
	Name   string `json:"tableName"`
	Method string `json:"saveMethod"`
}

type checkpoint struct {
	Relation *relation `json:"relation"`
	Local    bool      `json:"local"`
	Eager    bool      `json:"eager"`
}

type forgetCached struct {
	Relation *cachedRelation `json:"relation"`
}

// newMessage makes an empty message of the protocol.
func newMessage(name string) (proto.Message, error) {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		return nil, err
	}
	return kind.New().Interface(), nil
}

// messagesOf gives a method's request, and an empty response.
func messagesOf(method string, r request) (in, out proto.Message, err error) {
	encoded, err := json.Marshal(r)
	if err == nil {
		in, err = newMessage(method + "Request")
	}
	if err == nil {
		err = protojson.Unmarshal(encoded, in)
	}
	if err == nil {
		out, err = newMessage(method + "Response")
	}
	return in, out, err
}

// field follows a path into a message. What is not set has its zero value.
func field(message protoreflect.Message, path ...protoreflect.Name) protoreflect.Value {
	value := message.Get(message.Descriptor().Fields().ByName(path[0]))
	if len(path) == 1 {
		return value
	}
	return field(value.Message(), path[1:]...)
}
