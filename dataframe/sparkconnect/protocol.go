package sparkconnect

import "github.com/shoal-engine/shoal/dataframe/internal/connect/pb"

// These functions build the few kinds of plan that the client sends.

type relation = pb.Relation

func queryOf(r *relation) *pb.Plan { return &pb.Plan{OpType: &pb.Plan_Root{Root: r}} }

func commandOf(command *pb.Command) *pb.Plan {
	return &pb.Plan{OpType: &pb.Plan_Command{Command: command}}
}

func sqlOf(text string) *relation {
	return &relation{RelType: &pb.Relation_Sql{Sql: &pb.SQL{Query: text}}}
}

// sqlWithViews is SQL that sees each of the aliased relations as a view.
func sqlWithViews(text string, views []*relation) *relation {
	return &relation{RelType: &pb.Relation_WithRelations{WithRelations: &pb.WithRelations{Root: sqlOf(text), References: views}}}
}

func aliased(r *relation, alias string) *relation {
	return &relation{RelType: &pb.Relation_SubqueryAlias{SubqueryAlias: &pb.SubqueryAlias{Input: r, Alias: alias}}}
}

func tableNamed(name string, options map[string]string) *relation {
	table := &pb.Read_NamedTable{UnparsedIdentifier: name, Options: options}
	return &relation{RelType: &pb.Relation_Read{Read: &pb.Read{ReadType: &pb.Read_NamedTable_{NamedTable: table}}}}
}

func readOf(source *pb.Read_DataSource) *relation {
	return &relation{RelType: &pb.Relation_Read{Read: &pb.Read{ReadType: &pb.Read_DataSource_{DataSource: source}}}}
}

func localRows(arrowStream []byte) *relation {
	return &relation{RelType: &pb.Relation_LocalRelation{LocalRelation: &pb.LocalRelation{Data: arrowStream}}}
}

func projected(r *relation, items []string) *relation {
	return &relation{RelType: &pb.Relation_Project{Project: &pb.Project{Input: r, Expressions: expressions(items...)}}}
}

func renamed(r *relation, names []string) *relation {
	return &relation{RelType: &pb.Relation_ToDf{ToDf: &pb.ToDF{Input: r, ColumnNames: names}}}
}

func expressions(texts ...string) []*pb.Expression {
	all := make([]*pb.Expression, len(texts))
	for i, text := range texts {
		parsed := &pb.Expression_ExpressionString{Expression: text}
		all[i] = &pb.Expression{ExprType: &pb.Expression_ExpressionString_{ExpressionString: parsed}}
	}
	return all
}

// optional leaves an empty string unset, so that the server applies its default.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// writeOperation describes a write. Unlike the protocol's message, it may be copied to make a variant of it.
type writeOperation struct {
	Input       *relation
	Format      string
	Path        string
	Table       *pb.WriteOperation_SaveTable // in place of a path
	Mode        pb.WriteOperation_SaveMode
	PartitionBy []string
	ClusterBy   []string
	Options     map[string]string
}

func (w *writeOperation) plan() *pb.Plan {
	write := &pb.WriteOperation{
		Input: w.Input, Source: optional(w.Format), Mode: w.Mode,
		PartitioningColumns: w.PartitionBy, ClusteringColumns: w.ClusterBy, Options: w.Options,
	}
	if w.Table != nil {
		write.SaveType = &pb.WriteOperation_Table{Table: w.Table}
	} else if w.Path != "" {
		write.SaveType = &pb.WriteOperation_Path{Path: w.Path}
	}
	return commandOf(&pb.Command{CommandType: &pb.Command_WriteOperation{WriteOperation: write}})
}
