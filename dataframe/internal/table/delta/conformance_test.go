package delta_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe/internal/table/tabletest"
)

func TestConformance(t *testing.T) { tabletest.Run(t, "delta") }
