//go:build interop

package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func buildBinary(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "shoal")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return binary
}

// TestAKilledOverwriteLeavesTheOldRowsOrTheNew kills the real binary at random moments. Each write has a
// generation of its own, and every other one starts on whatever a killed one left.
func TestAKilledOverwriteLeavesTheOldRowsOrTheNew(t *testing.T) {
	const kills, rows = 100, 20000
	binary := buildBinary(t)
	// Many small files make publishing a good share of the write.
	for name, layout := range map[string]struct{ clause, hint string }{
		"plain":       {"", "/*+ REPARTITION(60) */"},
		"partitioned": {"PARTITIONED BY (part)", ""},
	} {
		t.Run(name, func(t *testing.T) {
			table := "parquet.`" + filepath.Join(t.TempDir(), "table") + "`"
			generation := 0
			overwrite := func() *exec.Cmd {
				generation++
				return exec.CommandContext(t.Context(), binary, "sql", "-e", fmt.Sprintf(
					"CREATE OR REPLACE TABLE %s %s AS SELECT %s id, %d AS generation, id %% 60 + %[4]d %% 3 AS part FROM range(%d)",
					table, layout.clause, layout.hint, generation, rows))
			}
			stored := func() (found int) {
				got := shoal(t.Context(), "", "sql", "--format", "csv", "-e",
					"SELECT generation, count(*), count(DISTINCT id) FROM "+table+" GROUP BY 1")
				_, body, _ := strings.Cut(got.stdout, "\n")
				if _, err := fmt.Sscanf(body, "%d,", &found); err != nil || body != fmt.Sprintf("%d,%d,%[2]d\n", found, rows) {
					t.Fatalf("after write %d, the table is no one generation: %+v", generation, got)
				}
				return found
			}
			finish := func() time.Duration {
				start := time.Now()
				output, err := overwrite().CombinedOutput()
				took := time.Since(start)
				if err != nil || stored() != generation {
					t.Fatalf("write %d did not take effect: %v: %s", generation, err, output)
				}
				return took
			}

			finish()
			usual, old := finish(), generation
			random := rand.New(rand.NewPCG(1, 2))
			killed, committed := 0, 0
			for killed < kills {
				write := overwrite()
				if err := write.Start(); err != nil {
					t.Fatal(err)
				}
				time.Sleep(time.Duration(random.Int64N(int64(usual))))
				_ = write.Process.Kill() // it may have ended
				err := write.Wait()
				found := stored()
				if found != generation && (found != old || write.ProcessState.Exited()) || err != nil && write.ProcessState.Exited() {
					t.Fatalf("write %d over %d gave %v, and left generation %d", generation, old, err, found)
				}
				old = found
				if err != nil {
					killed++
					if found == generation {
						committed++
					}
				}
				if random.IntN(2) == 0 {
					usual = finish()
					old = generation
				}
			}
			finish()
			t.Logf("%d of %d killed writes had committed", committed, killed)
		})
	}
}
