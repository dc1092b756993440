//go:build interop

package command_test

func init() { failsEveryCall = true }
