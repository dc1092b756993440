package main

import (
	"os"
	"testing"
)

// asProgram, in the environment, has the test binary be shoal itself, for tests that need a process.
const asProgram = "RUN_AS_SHOAL"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	m.Run()
}
