package settings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/settings.md")

const docsIntroduction = `<!-- Generated from internal/settings by: go generate ./internal/settings -->
# Settings

A setting comes from the last of these that gives it:

1. ~shoal.yaml~ in the working folder, as ~time_zone: Asia/Seoul~ or nested at the dots
2. a variable, as ~SHOAL_SHUFFLE_PARTITIONS=8~
3. ~--set key=value~, or the option ~dataframe.Set(key, value)~
4. ~SET key=value~ in SQL, or ~Session.Set~

The library reads the first two only with the option ~dataframe.FromEnvironment()~. An unknown key
is an error, and an unknown variable is ignored. Sizes take units, and MB is 2^20 bytes.

| key | default | meaning | Spark's key, also accepted |
| --- | --- | --- | --- |
`

func TestTheDocsListEverySetting(t *testing.T) {
	const path = "../../docs/settings.md"
	code := func(text string) string {
		if text == "" {
			return ""
		}
		return "`" + text + "`"
	}
	want := strings.ReplaceAll(docsIntroduction, "~", "`")
	for _, d := range All() {
		want += fmt.Sprintf("| %s | %s | %s | %s |\n", code(d.Name), code(d.Default), strings.ReplaceAll(d.Doc, "|", `\|`), code(d.Spark))
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("docs/settings.md is out of date (%v); run go generate ./internal/settings", err)
	}
}
