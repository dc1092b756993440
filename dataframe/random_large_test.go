package dataframe_test

import (
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/cluster/executor"
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/randomquery"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/store"
)

// sizeGatedEffects are the marks that the rules which depend on sizes leave in a report.
var sizeGatedEffects = []string{
	"partitions coalesced to", "partitions split into", "skewed join", "builds on this side", "join shuffled", "join broadcast",
	"join keys pushed", "read once for", "the extremes of", "a sample's top",
	"the top ", "distinct rows found among", "are computed in ranges", "a window's summaries",
}

// sizeGatedOptimizerRules leave their mark in the plan.
var sizeGatedOptimizerRules = []string{"optimizer.aggregate_early", "optimizer.join_totals", "optimizer.aggregate_before_expand"}

// TestRandomQueriesReachTheRulesThatDependOnSize compares each query's answer without any rule with its answers under
// low thresholds and random resources, in one process and on two executors.
func TestRandomQueriesReachTheRulesThatDependOnSize(t *testing.T) {
	const queriesPerSeed, variationsPerQuery = 50, 3
	onCluster := startTwoExecutors(t)
	seen := map[string]int{}
	tableSets := *seeds
	if testing.Short() {
		tableSets = 1
	}
	for seed := range tableSets {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			generator := randomquery.New(seed)
			random := rand.New(rand.NewPCG(seed, 1))
			views := writeRandomTables(t, generator)
			open := func(t *testing.T, settings []string, options ...dataframe.Option) *dataframe.Session {
				for _, setting := range settings {
					key, value, _ := strings.Cut(setting, "=")
					options = append(options, dataframe.Set(key, value))
				}
				s := dataframetest.Session(t, options...)
				exec(t, s, views...)
				return s
			}
			var allOff []string
			for _, rule := range settings.RuleNames() {
				allOff = append(allOff, rule+"=false")
			}
			reference := open(t, append(allOff, "shuffle.partitions=1"))
			explainer := open(t, nil)

			for range queriesPerSeed {
				query := generator.LargeQuery()
				variations := make([][]string, variationsPerQuery)
				for i := range variations {
					variations[i] = randomSettings(random)
				}
				t.Run("", func(t *testing.T) {
					t.Log(query)
					want := rowDigest(t, reference, query)
					for i, variation := range variations {
						var options []dataframe.Option
						if i == 0 {
							options = onCluster
						}
						s := open(t, variation, options...)
						t.Logf("on a cluster: %t; settings: %s", i == 0, variation)
						if got := rowDigest(t, s, query); got != want {
							t.Fatalf("got %s, want %s\n%s", got, want, s.LastReport())
						}
						countEffects(seen, s.LastReport())
					}
					countOptimizerEffects(t, seen, explainer, query)
				})
			}
		})
	}
	for _, effect := range slices.Sorted(maps.Keys(seen)) {
		t.Logf("%4d times: %s", seen[effect], effect)
	}
	if tableSets < 4 {
		return // So few queries may well miss a rule.
	}
	for _, effect := range slices.Concat(sizeGatedEffects, sizeGatedOptimizerRules, []string{"spilled"}) {
		if seen[effect] == 0 {
			t.Errorf("no random query reached this: %s", effect)
		}
	}
}

// randomSettings varies the resources, and turns one rule off.
func randomSettings(random *rand.Rand) []string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	chosen := []string{
		"rules.thresholds=low",
		"slots.count=" + pick("1", "4", "64"),
		"memory=" + pick("0", "0", "1MB", "16KB"),
		"shuffle.partitions=" + pick("1", "2", "7", "200"),
		"adaptive.partition_size=" + pick("64MB", "1KB"),
		pick(settings.RuleNames()...) + "=false",
	}
	if random.IntN(4) == 0 {
		chosen = append(chosen, "join.broadcast_limit=0")
	}
	return chosen
}

// writeRandomTables gives the statements that make a view of each table. The large ones are Parquet in many files.
func writeRandomTables(t *testing.T, generator *randomquery.Generator) (views []string) {
	s, dir := dataframetest.Session(t), t.TempDir()
	for _, name := range randomquery.Tables {
		views = append(views, "CREATE TEMP VIEW "+name+" AS "+generator.Table())
	}
	for i, name := range randomquery.LargeTables {
		path, rows := filepath.Join(dir, name), s.SQL(generator.LargeTable())
		if i == 0 {
			rows = rows.RepartitionByRange(8, "b") // The files' statistics then let scans skip most of them.
		} else {
			rows = rows.Repartition(5)
		}
		must(rows.Write().Parquet(t.Context(), path))(t)
		views = append(views, "CREATE TEMP VIEW "+name+" AS SELECT * FROM parquet.`"+path+"`")
	}
	return views
}

// rowDigest sums a query's rows up, whatever their order. It does so outside the query, so as not to change its plan.
func rowDigest(t *testing.T, s *dataframe.Session, query string) string {
	t.Helper()
	digest, err := answerTo(t, s, []string{query}, false)
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

func countEffects(seen map[string]int, report *dataframe.Report) {
	for _, decision := range report.Decisions() {
		for _, effect := range sizeGatedEffects {
			if strings.Contains(decision.Reason, effect) {
				seen[effect]++
			}
		}
	}
	if slices.ContainsFunc(report.Stages, func(stage dataframe.StageReport) bool { return stage.SpillBytes > 0 }) {
		seen["spilled"]++
	}
}

// countOptimizerEffects counts a rule if the thresholds change the plan while it is the only such rule that is on.
func countOptimizerEffects(t *testing.T, seen map[string]int, s *dataframe.Session, query string) {
	planUnder := func(thresholds string) string {
		exec(t, s, "SET rules.thresholds="+thresholds)
		return must(s.SQL(query).Explain(t.Context()))(t)
	}
	for _, rule := range sizeGatedOptimizerRules {
		for _, other := range sizeGatedOptimizerRules {
			exec(t, s, fmt.Sprintf("SET %s=%t", other, other == rule))
		}
		if planUnder("low") != planUnder("default") {
			seen[rule]++
		}
	}
}

// startTwoExecutors gives the options of a session that sends all its stages to them.
func startTwoExecutors(t *testing.T) []dataframe.Option {
	const secret = "a secret that serves only these tests"
	var addresses []string
	for range 2 {
		e := must(executor.Start(t.Context(), executor.Config{
			Bind: "127.0.0.1:0", Join: addresses, Store: store.Default, Logger: slog.New(slog.DiscardHandler),
			Settings: settings.Values{"cluster.secret": secret, "slots.count": "2"},
		}))(t)
		t.Cleanup(e.Close)
		addresses = append(addresses, e.Member().Address)
	}
	return []dataframe.Option{
		dataframe.Set("cluster.secret", secret), dataframe.Set("cluster.driver_stage_size", "0"), dataframe.Cluster(addresses[0]),
	}
}
