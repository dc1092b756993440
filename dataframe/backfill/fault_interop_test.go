//go:build interop

package backfill_test

func init() { callStep = 1 }
