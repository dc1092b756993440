package connect

import (
	"context"
	"encoding/binary"
	"net/url"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/render"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// SparkVersion is the release of Spark whose protocol and behaviour are served.
const SparkVersion = "4.1.2"

// Analyze answers a question about a plan, without running it. The response's ids are not filled in.
func (s *Session) Analyze(ctx context.Context, request *pb.AnalyzePlanRequest) (*pb.AnalyzePlanResponse, error) {
	response := new(pb.AnalyzePlanResponse)
	return response, s.run(ctx, session.Options{Visibility: session.VisibleIfItQueries}, func(t *translator) { t.analyze(request, response) })
}

func (t *translator) analyze(request *pb.AnalyzePlanRequest, response *pb.AnalyzePlanResponse) {
	switch r := request.GetAnalyze().(type) {
	case *pb.AnalyzePlanRequest_Schema_:
		schema := SchemaMessage(t.describe(r.Schema.GetPlan()))
		response.Result = &pb.AnalyzePlanResponse_Schema_{Schema: &pb.AnalyzePlanResponse_Schema{Schema: schema}}
	case *pb.AnalyzePlanRequest_TreeString_:
		tree := render.SchemaTree(t.describe(r.TreeString.GetPlan()), int(r.TreeString.GetLevel()))
		response.Result = &pb.AnalyzePlanResponse_TreeString_{TreeString: &pb.AnalyzePlanResponse_TreeString{TreeString: tree}}
	case *pb.AnalyzePlanRequest_Explain_:
		explained := "== Physical Plan ==\n" + must(query.Explain(t.st, t.plan(r.Explain.GetPlan())))
		response.Result = &pb.AnalyzePlanResponse_Explain_{Explain: &pb.AnalyzePlanResponse_Explain{ExplainString: explained}}
	case *pb.AnalyzePlanRequest_IsLocal_:
		_, isLocal := t.plan(r.IsLocal.GetPlan()).Op.(*plan.Values)
		response.Result = &pb.AnalyzePlanResponse_IsLocal_{IsLocal: &pb.AnalyzePlanResponse_IsLocal{IsLocal: isLocal}}
	case *pb.AnalyzePlanRequest_IsStreaming_:
		t.plan(r.IsStreaming.GetPlan())
		response.Result = &pb.AnalyzePlanResponse_IsStreaming_{IsStreaming: new(pb.AnalyzePlanResponse_IsStreaming)}
	case *pb.AnalyzePlanRequest_InputFiles_:
		files := inputFiles(t.plan(r.InputFiles.GetPlan()))
		response.Result = &pb.AnalyzePlanResponse_InputFiles_{InputFiles: &pb.AnalyzePlanResponse_InputFiles{Files: files}}
	case *pb.AnalyzePlanRequest_SparkVersion_:
		response.Result = &pb.AnalyzePlanResponse_SparkVersion_{SparkVersion: &pb.AnalyzePlanResponse_SparkVersion{Version: SparkVersion}}
	case *pb.AnalyzePlanRequest_DdlParse:
		parsed := TypeMessage(parseType(r.DdlParse.GetDdlString()))
		response.Result = &pb.AnalyzePlanResponse_DdlParse{DdlParse: &pb.AnalyzePlanResponse_DDLParse{Parsed: parsed}}
	case *pb.AnalyzePlanRequest_JsonToDdl:
		ddl := columnsDDL(fieldsOf(parseType(r.JsonToDdl.GetJsonString())), " ", ",")
		response.Result = &pb.AnalyzePlanResponse_JsonToDdl{JsonToDdl: &pb.AnalyzePlanResponse_JsonToDDL{DdlString: ddl}}
	case *pb.AnalyzePlanRequest_SameSemantics_:
		same := t.fingerprint(r.SameSemantics.GetTargetPlan()) == t.fingerprint(r.SameSemantics.GetOtherPlan())
		response.Result = &pb.AnalyzePlanResponse_SameSemantics_{SameSemantics: &pb.AnalyzePlanResponse_SameSemantics{Result: same}}
	case *pb.AnalyzePlanRequest_SemanticHash_:
		fingerprint := t.fingerprint(r.SemanticHash.GetPlan())
		hash := int32(binary.BigEndian.Uint32(fingerprint[:]))
		response.Result = &pb.AnalyzePlanResponse_SemanticHash_{SemanticHash: &pb.AnalyzePlanResponse_SemanticHash{Result: hash}}
	case *pb.AnalyzePlanRequest_Persist_:
		check(t.caches().Add(t.st, t.query(r.Persist.GetRelation()), storageLevelOf(r.Persist.GetStorageLevel())))
		response.Result = &pb.AnalyzePlanResponse_Persist_{Persist: new(pb.AnalyzePlanResponse_Persist)}
	case *pb.AnalyzePlanRequest_Unpersist_:
		check(t.caches().Remove(t.st, t.query(r.Unpersist.GetRelation())))
		response.Result = &pb.AnalyzePlanResponse_Unpersist_{Unpersist: new(pb.AnalyzePlanResponse_Unpersist)}
	case *pb.AnalyzePlanRequest_GetStorageLevel_:
		level := storageLevelMessage(must(t.caches().LevelOf(t.st, t.query(r.GetStorageLevel.GetRelation()))))
		response.Result = &pb.AnalyzePlanResponse_GetStorageLevel_{GetStorageLevel: &pb.AnalyzePlanResponse_GetStorageLevel{StorageLevel: level}}
	default:
		panic(refused(request, "analyze"))
	}
}

func (t *translator) plan(message *pb.Plan) *logical.Node {
	return must(analyzer.Plan(t.st, t.query(message.GetRoot())))
}

func (t *translator) fingerprint(message *pb.Plan) query.Fingerprint {
	root := t.plan(message)
	return query.FingerprintOf(t.st, root)
}

// describe finds a plan's columns. No scan will verify their types, so those of text files come from all the rows.
func (t *translator) describe(message *pb.Plan) types.Schema {
	t.st.Exact = true
	return logical.Describe(t.plan(message))
}

// inputFiles lists the addresses of the files that a plan reads.
func inputFiles(root *logical.Node) (addresses []string) {
	for _, scan := range must(table.ListedScans(root)) {
		for _, file := range scan.Op.(*logical.Files).Files {
			addresses = append(addresses, addressOf(file.Path))
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// addressOf writes a path as a URL.
func addressOf(path string) string {
	if path == "" || strings.Contains(path, "://") {
		return path
	}
	return (&url.URL{Scheme: "file", Path: must(store.Canonical(path))}).String()
}
