package connect

import (
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

// command carries out a command, and sends its result if it has one.
func (t *translator) command(message *pb.Command, out Output) {
	response := new(pb.ExecutePlanResponse)
	switch c := message.GetCommandType().(type) {
	case *pb.Command_SqlCommand:
		result := &pb.ExecutePlanResponse_SqlCommandResult{Relation: t.sqlCommand(c.SqlCommand)}
		response.ResponseType = &pb.ExecutePlanResponse_SqlCommandResult_{SqlCommandResult: result}
	case *pb.Command_CreateDataframeView:
		t.createView(c.CreateDataframeView)
	case *pb.Command_RegisterFunction:
		t.session.state.RegisterPythonFunction(t.pythonFunction(c.RegisterFunction))
	case *pb.Command_RegisterTableFunction:
		t.session.state.RegisterPythonFunction(t.pythonTableFunction(c.RegisterTableFunction))
	case *pb.Command_WriteOperation:
		t.write(c.WriteOperation)
	case *pb.Command_WriteOperationV2:
		t.writeTo(c.WriteOperationV2)
	case *pb.Command_MergeIntoTableCommand:
		t.merge(c.MergeIntoTableCommand)
	case *pb.Command_CheckpointCommand:
		result := &pb.CheckpointCommandResult{Relation: &pb.CachedRemoteRelation{RelationId: t.makeCheckpoint(c.CheckpointCommand)}}
		response.ResponseType = &pb.ExecutePlanResponse_CheckpointCommandResult{CheckpointCommandResult: result}
	case *pb.Command_RemoveCachedRemoteRelationCommand:
		t.session.dropCheckpoint(c.RemoveCachedRemoteRelationCommand.GetRelation().GetRelationId())
	case *pb.Command_GetResourcesCommand:
		response.ResponseType = &pb.ExecutePlanResponse_GetResourcesCommandResult{GetResourcesCommandResult: new(pb.GetResourcesCommandResult)}
	default:
		panic(refused(message, "command_type"))
	}
	if response.ResponseType != nil {
		check(out.Response(response))
	}
}

func (t *translator) createView(view *pb.CreateDataFrameViewCommand) {
	t.observations.close() // Nothing runs yet.
	name := must(sql.ParseName(view.GetName()))
	if len(name) > 1 {
		panic(fault.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "a temporary view has a plain name, unlike %q", view.GetName()))
	}
	q := t.query(view.GetInput())
	must(analyzer.Plan(t.st, q))
	create := t.session.state.CreateView
	if view.GetIsGlobal() {
		create = t.session.state.CreateGlobalView
	}
	check(create(name[0], q, view.GetReplace()))
}
