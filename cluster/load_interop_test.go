//go:build interop

package cluster_test

func init() { soakQueries = 10_000 }
