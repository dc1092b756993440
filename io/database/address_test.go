package database

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/io/format"
)

func TestAnAddressKeepsItsSecretsApart(t *testing.T) {
	for want, options := range map[string]format.Options{
		"postgresql://h:1/d?password=hunter2&user=u":                 {"url": "postgres://u:hunter2@h:1/d"},
		"postgresql://h/d?password=hunter2%20%26&user=v":             {"url": "jdbc:postgresql://h/d?user=u", "user": "v", "password": "hunter2 &"},
		"postgresql:///d?host=%2Frun&sslpassword=hunter2":            {"url": "postgresql:///d?host=/run&sslpassword=hunter2"},
		"postgresql://h/?password=hunter2&search_path=s":             {"url": "jdbc:postgresql://h?Password=hunter2&currentSchema=s&stringtype=x"},
		"postgresql://h/d?sslmode=verify-full&statement_timeout=5s":  {"url": "jdbc:postgresql://h/d?ssl=true", "querytimeout": "5"},
		"postgresql://h/d?password=hunter2&user=me%40server.example": {"url": "jdbc:postgresql://h/d?user=me@server.example&password=hunter2"},
	} {
		address, err := ParseAddress(options)
		if err != nil {
			t.Fatal(err)
		}
		if got := address.libpqURL().String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		stored, err := ParseAddress(address.Public)
		if err != nil || stored.Account() != address.Account() || strings.Contains(fmt.Sprint(address.Public, address.Account()), "hunter2") {
			t.Errorf("%v is stored as %v, %v", options, address.Public, err)
		}
	}
}
