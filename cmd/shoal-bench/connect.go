package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// connectSetup is the Setup of connect.py.
type connectSetup struct {
	Shoal   string   `json:"shoal"`
	Data    string   `json:"data"`
	Queries []string `json:"queries"`
	Scale   float64  `json:"scale"`
	Runs    int      `json:"runs"`
	Only    string   `json:"only"`
}

// compareServers gives connect.py the program, the data and the queries with which it times shoal serve beside Spark.
func compareServers() error {
	scratch, err := os.MkdirTemp("", "shoal-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	setup := connectSetup{Shoal: filepath.Join(scratch, "shoal"), Scale: *scale, Runs: *runs, Only: *only}
	if err := buildShoal(setup.Shoal); err != nil {
		return fmt.Errorf("building shoal: %w", err)
	}
	if setup.Data, err = filepath.Abs(tpchFolder()); err != nil {
		return err
	}
	if err := generate(setup.Data, tpchScript); err != nil {
		return err
	}
	if setup.Queries, err = tpchQueries(); err != nil {
		return err
	}
	input, err := json.Marshal(setup)
	if err != nil {
		return err
	}
	script, err := filepath.Abs("connect.py")
	if err != nil {
		return err
	}
	client := exec.Command(*connect, script)
	client.Dir = scratch
	client.Stdin, client.Stdout, client.Stderr = bytes.NewReader(input), os.Stdout, os.Stderr
	return client.Run()
}
