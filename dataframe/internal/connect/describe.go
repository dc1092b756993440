package connect

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
)

// describe names a request for logs and the execution page, by its steps from the source on, as in
// "read › filter › aggregate". A step that is SQL stands as its text. Of a join or a union, only the first input shows.
func describe(request *pb.Plan) string {
	var steps []string
	for message := request.ProtoReflect(); message != nil; message = firstInput(message) {
		switch step := message.Interface().(type) {
		case *pb.Relation:
			if step.GetSql() == nil && step.GetWithRelations() == nil {
				steps = append(steps, chosen(message, "rel_type"))
			}
		case *pb.Command:
			if step.GetSqlCommand() == nil {
				steps = append(steps, chosen(message, "command_type"))
			}
		case *pb.SQL:
			steps = append(steps, step.GetQuery())
		case *pb.SqlCommand:
			steps = append(steps, olderSQL(step).GetQuery())
		}
	}
	steps = slices.DeleteFunc(steps, func(step string) bool { return step == "" })
	slices.Reverse(steps)
	return strings.Join(steps, " › ")
}

// chosen names the alternative that is set in one of a message's choices.
func chosen(message protoreflect.Message, choice protoreflect.Name) string {
	field := message.WhichOneof(message.Descriptor().Oneofs().ByName(choice))
	if field == nil {
		return ""
	}
	return strings.ReplaceAll(string(field.Name()), "_", " ")
}

// firstInput leads towards a request's source: from a plan, a relation or a command to the alternative that it holds,
// and from that to its first relation. It gives nil at the source.
func firstInput(message protoreflect.Message) protoreflect.Message {
	isChoice := false
	switch message.Interface().(type) {
	case *pb.Plan, *pb.Relation, *pb.Command:
		isChoice = true
	}
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.Message() == nil || field.Cardinality() == protoreflect.Repeated || !message.Has(field) {
			continue
		}
		inner := message.Get(field).Message()
		if _, isRelation := inner.Interface().(*pb.Relation); isRelation || isChoice && field.ContainingOneof() != nil {
			return inner
		}
	}
	return nil
}
