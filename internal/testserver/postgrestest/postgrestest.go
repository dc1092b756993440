//go:build interop && unix

// Package postgrestest starts a real PostgreSQL for tests.
package postgrestest

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
)

// Start runs initdb and postgres from PATH, on a socket in a folder of their own, until the test ends.
// Another process reaches the database by the URL source. Its time zone is not UTC, so that a mix-up shows.
// Any user but shoal needs a password.
func Start(t testing.TB) (db *sql.DB, source string) {
	dir, err := os.MkdirTemp("", "postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	attributes := &syscall.SysProcAttr{}
	if os.Getuid() == 0 { // PostgreSQL does not run as root
		const nobody = 65534
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(dir, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(name, append(args, "-D", filepath.Join(dir, "data"))...)
		cmd.Dir, cmd.SysProcAttr = dir, attributes
		return cmd
	}
	if out, err := command("initdb", "--auth=trust", "--username=shoal",
		"--no-sync", "--encoding=UTF8", "--locale=C").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const access = "local all shoal trust\nlocal all all scram-sha-256\n"
	if err := os.WriteFile(filepath.Join(dir, "data", "pg_hba.conf"), []byte(access), 0o600); err != nil {
		t.Fatal(err)
	}
	server := command("postgres", "-k", dir, "-h", "", "-F", "-c", "timezone=Asia/Tokyo")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Process.Signal(os.Interrupt); _ = server.Wait() })
	source = "postgresql:///postgres?user=shoal&host=" + dir
	if db, err = sql.Open("pgx", source); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	for deadline := time.Now().Add(time.Minute); db.Ping() != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(db.Ping())
		}
	}
	return db, source
}
