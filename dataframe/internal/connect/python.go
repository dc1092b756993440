package connect

import (
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/python"
)

// pythonCallName is the Name of a term that carries a Python function. The user's own name for it might be that of a
// function which the analyzer treats specially, such as window.
const pythonCallName = "python"

// pythonFunction accepts a function other than a table function.
func (t *translator) pythonFunction(message *pb.CommonInlineUserDefinedFunction) *python.Function {
	udf := message.GetPythonUdf()
	if udf == nil {
		panic(fault.Unsupported("a JVM function, such as %s,", message.GetFunctionName()))
	}
	return must(t.session.options.Python.Define(python.Definition{
		Name: message.GetFunctionName(), EvalType: python.EvalType(udf.GetEvalType()),
		Pickle: udf.GetCommand(), Version: udf.GetPythonVer(),
		Result: logical.Plain(TypeOf(udf.GetOutputType())), Volatile: !message.GetDeterministic(),
	}))
}

func (t *translator) pythonTableFunction(message *pb.CommonInlineUserDefinedTableFunction) *python.Function {
	udtf := message.GetPythonUdtf()
	definition := python.Definition{
		Name: message.GetFunctionName(), EvalType: python.EvalType(udtf.GetEvalType()),
		Pickle: udtf.GetCommand(), Version: udtf.GetPythonVer(), Result: types.Null,
	}
	if declared := udtf.GetReturnType(); declared != nil {
		definition.Result = logical.Plain(types.Struct(SchemaOf(declared)...))
	}
	return must(t.session.options.Python.Define(definition))
}

func (t *translator) pythonCall(f *python.Function, arguments []*pb.Expression) *logical.Term {
	return &logical.Term{Kind: logical.CallTerm, Name: pythonCallName, Python: f, Args: t.terms(arguments)}
}

func (t *translator) pythonTable(message *pb.CommonInlineUserDefinedTableFunction) *logical.Query {
	return logical.NewQuery(&logical.TableFunction{Call: t.pythonCall(t.pythonTableFunction(message), message.GetArguments())})
}

// tableArgument translates DataFrame.asTable.
func (t *translator) tableArgument(subquery *pb.SubqueryExpression) *logical.Term {
	term := &logical.Term{Kind: logical.TableTerm, Query: t.referenced(subquery.GetPlanId())}
	if options := subquery.GetTableArgOptions(); options.GetWithSinglePartition() || len(options.GetPartitionSpec()) > 0 {
		term.Over = &logical.WindowSpec{PartitionBy: t.terms(options.GetPartitionSpec()), OrderBy: t.sortKeys(options.GetOrderSpec())}
	}
	return term
}

// mapPartitions ignores barrier mode. A function can wait for its peers only through a BarrierTaskContext, and fails if it
// asks for one.
func (t *translator) mapPartitions(message *pb.MapPartitions) *logical.Query {
	return logical.NewQuery(&logical.MapInPython{Function: t.pythonFunction(message.GetFunc())}, t.query(message.GetInput()))
}

func (t *translator) mapGroups(message *pb.GroupMap) *logical.Query {
	if message.GetTransformWithStateInfo() != nil {
		panic(errStreaming)
	}
	input := t.query(message.GetInput())
	keys := [][]*logical.Term{t.terms(message.GetGroupingExpressions())}
	return logical.NewQuery(&logical.MapInPython{Function: t.pythonFunction(message.GetFunc()), Keys: keys}, input)
}

func (t *translator) mapCogroups(message *pb.CoGroupMap) *logical.Query {
	left, right := t.query(message.GetInput()), t.query(message.GetOther())
	keys := [][]*logical.Term{t.terms(message.GetInputGroupingExpressions()), t.terms(message.GetOtherGroupingExpressions())}
	return logical.NewQuery(&logical.MapInPython{Function: t.pythonFunction(message.GetFunc()), Keys: keys}, left, right)
}
