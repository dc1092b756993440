package query

import (
	"cmp"
	"runtime"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
)

// EncodingWorkers is how many goroutines should encode a result that leaves through this process, in chunks of the
// given size. Each holds a chunk twice, as rows and encoded, and together they take at most a quarter of the budget.
func EncodingWorkers(st *session.Statement, chunkBytes int64) int {
	budget := cmp.Or(settings.Memory.Get(st.Settings), memory.DefaultLimit())
	return int(max(1, min(int64(runtime.GOMAXPROCS(0)), budget/4/(2*chunkBytes))))
}
