package connect

import (
	"cmp"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
)

// statistic translates the relations of a frame's na and stat methods, and refuses any other.
func (t *translator) statistic(relation *pb.Relation) *logical.Query {
	switch r := relation.GetRelType().(type) {
	case *pb.Relation_DropNa:
		var least *int
		if r.DropNa.MinNonNulls != nil {
			least = new(int(r.DropNa.GetMinNonNulls()))
		}
		return must(steps.DropMissing(t.st, t.query(r.DropNa.GetInput()), r.DropNa.GetCols(), least))
	case *pb.Relation_FillNa:
		return t.fill(r.FillNa)
	case *pb.Relation_Replace:
		return t.replace(r.Replace)
	case *pb.Relation_Describe:
		return must(steps.Describe(t.st, t.query(r.Describe.GetInput()), r.Describe.GetCols()))
	case *pb.Relation_Summary:
		return must(steps.Summary(t.st, t.query(r.Summary.GetInput()), r.Summary.GetStatistics()))
	case *pb.Relation_Corr:
		return must(steps.Correlation(t.st, t.query(r.Corr.GetInput()), r.Corr.GetCol1(), r.Corr.GetCol2()))
	case *pb.Relation_Cov:
		return must(steps.Covariance(t.st, t.query(r.Cov.GetInput()), r.Cov.GetCol1(), r.Cov.GetCol2()))
	case *pb.Relation_Crosstab:
		return must(steps.Crosstab(t.st, t.query(r.Crosstab.GetInput()), r.Crosstab.GetCol1(), r.Crosstab.GetCol2()))
	case *pb.Relation_ApproxQuantile:
		q := r.ApproxQuantile
		return must(steps.Quantiles(t.st, t.query(q.GetInput()), q.GetCols(), q.GetProbabilities(), q.GetRelativeError()))
	case *pb.Relation_FreqItems:
		const defaultSupport = 0.01
		support := cmp.Or(r.FreqItems.GetSupport(), defaultSupport)
		return must(steps.FrequentItems(t.st, t.query(r.FreqItems.GetInput()), r.FreqItems.GetCols(), support))
	case *pb.Relation_SampleBy:
		return t.sampleBy(r.SampleBy)
	}
	panic(refused(relation, "rel_type"))
}

func (t *translator) fill(fill *pb.NAFill) *logical.Query {
	input, values := t.query(fill.GetInput()), literals(fill.GetValues())
	if len(values) == 1 {
		return must(steps.Fill(t.st, input, fill.GetCols(), values[0]))
	}
	return must(steps.FillEach(t.st, input, fill.GetCols(), values))
}

func (t *translator) replace(replace *pb.NAReplace) *logical.Query {
	input := t.query(replace.GetInput())
	var replacements []steps.Replacement
	for _, pair := range replace.GetReplacements() {
		replacements = append(replacements, steps.Replacement{Old: literal(pair.GetOldValue()), New: literal(pair.GetNewValue())})
	}
	if len(replacements) == 0 {
		return input
	}
	return must(steps.Replace(t.st, input, replace.GetCols(), replacements))
}

func (t *translator) sampleBy(sample *pb.StatSampleBy) *logical.Query {
	input := t.query(sample.GetInput())
	var strata []steps.Stratum
	for _, fraction := range sample.GetFractions() {
		strata = append(strata, steps.Stratum{Value: literal(fraction.GetStratum()), Fraction: fraction.GetFraction()})
	}
	seed := t.st.Functions.Seed
	if sample.Seed != nil {
		seed = sample.GetSeed()
	}
	return must(steps.SampleBy(input, t.term(sample.GetCol()), strata, seed))
}
