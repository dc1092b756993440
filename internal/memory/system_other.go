//go:build !linux

package memory

func adviseHuge([]byte) {}

func machineBytes() int64 { return assumedMachine }
