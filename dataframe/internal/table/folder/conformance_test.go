package folder_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe/internal/table/tabletest"
)

func TestConformance(t *testing.T) {
	for _, name := range []string{"parquet", "csv", "json"} {
		t.Run(name, func(t *testing.T) { tabletest.Run(t, name) })
	}
}
