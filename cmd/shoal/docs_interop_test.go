//go:build interop && linux

package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/shoal-engine/shoal/internal/testserver/postgrestest"
	"github.com/shoal-engine/shoal/internal/testserver/s3test"
	"github.com/shoal-engine/shoal/internal/testserver/sparktest"
)

// TestManualWithServers follows each page with the addresses of its own servers in place of those shown.
func TestManualWithServers(t *testing.T) {
	for _, p := range readManual(t) {
		if !slices.Contains(interopPages, p.name) {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			switch p.name {
			case "cluster.md":
				followClusterPage(t, p)
			case "install.md":
				followInstallPage(t, p)
			case "connect.md":
				p.replace("sc://127.0.0.1:15002", sparktest.Start(t))
				newDesk(t, compileSnippets(t, []chapter{p})).follow(t, p)
			case "serve.md":
				pysparkDesk(t, p).follow(t, p)
			case "databases.md":
				db, source := postgrestest.Start(t)
				_, err := db.Exec("CREATE TABLE orders AS SELECT id, date '2024-01-01' + id AS placed FROM generate_series(0, 99) id")
				check(t, err)
				p.replace("postgresql://localhost/shop", source)
				d := newDesk(t, compileSnippets(t, []chapter{p}))
				d.env = append(d.env, "DATABASE_URL="+source)
				d.follow(t, p)
				wantRows(t, "SELECT count(*) AS n, min(placed) AS first FROM parquet.`out/orders`", "n,first 69,2024-02-01")
			default:
				d := newDesk(t, compileSnippets(t, []chapter{p}))
				d.env = append(d.env, s3test.MinIO(t).Environment()...)
				d.follow(t, p)
			}
		})
	}
}

func (p chapter) replace(shown, actual string) {
	for i := range p.blocks {
		p.blocks[i].text = strings.ReplaceAll(p.blocks[i].text, shown, actual)
	}
}

// TestThePySparkExample runs examples/pyspark with the README's commands.
func TestThePySparkExample(t *testing.T) {
	pages := readManual(t)
	readme := pages[len(pages)-1]
	commands := readme.blocks[slices.IndexFunc(readme.blocks, func(b block) bool { return b.kind == needsPySpark })]
	commands.kind = "sh"
	commands.text = strings.Replace(commands.text, "examples/", checkout+"/examples/", 1)
	readme.blocks = []block{commands}
	pysparkDesk(t, readme).follow(t, readme)
}

// pysparkDesk gives the page's server a free port, and makes python the interpreter that has PySpark's client.
func pysparkDesk(t *testing.T, p chapter) *desk {
	address := unusedAddress(t)
	p.replace("shoal serve", "shoal serve --bind "+address)
	p.replace("localhost:15002", strings.Replace(address, "127.0.0.1", "localhost", 1))
	python, err := exec.LookPath("python-clients")
	check(t, err)
	d := newDesk(t, "")
	check(t, os.Symlink(python, filepath.Join(d.bin, "python")))
	return d
}

func goEnv(t *testing.T, name string) string {
	value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
	check(t, err)
	return strings.TrimSpace(string(value))
}

// useGo lets the desk build, with no network. All builds are as a release's, so that they share one cache.
func (d *desk) useGo(t *testing.T, modules string) {
	d.env = append(d.env, "GOCACHE="+goEnv(t, "GOCACHE"), "GOMODCACHE="+modules,
		"GOBIN="+d.bin, "CGO_ENABLED=0", "GOFLAGS=-trimpath -modcacherw",
		"GOPROXY=file://"+goEnv(t, "GOMODCACHE")+"/cache/download", "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file")
}

func followClusterPage(t *testing.T, p chapter) {
	first, monitor := unusedAddress(t), unusedAddress(t)
	p.replace("127.0.0.1:7946", first)
	d := newDesk(t, "")
	d.useGo(t, goEnv(t, "GOMODCACHE"))
	d.kinds["dockerfile"] = func(b block) string {
		_, build, _ := strings.Cut(regexp.MustCompile(`(?m)^RUN .*`).FindString(b.text), " ")
		image := filepath.Join(t.TempDir(), "shoal")
		return "cd '" + checkout + "'; " + strings.Replace(build, "-o /shoal", "-o "+image, 1) + "; " + image + " version"
	}
	var probe string
	d.kinds["yaml"] = func(b block) string {
		var deployment struct {
			Spec struct {
				Template struct {
					Spec struct {
						Containers []struct {
							Args  []string
							Probe map[string]map[string]string `yaml:"readinessProbe"`
						}
					}
				}
			}
		}
		for document := range strings.SplitSeq(b.text, "---\n") {
			check(t, yaml.Unmarshal([]byte(document), &deployment))
		}
		container := deployment.Spec.Template.Spec.Containers[0]
		probe = "http://" + monitor + container.Probe["httpGet"]["path"]
		local := strings.NewReplacer("$(POD_IP)", unusedAddress(t), "=shoal", "="+first,
			":"+container.Probe["httpGet"]["port"], monitor, "/spill", t.TempDir())
		return "shoal " + local.Replace(strings.Join(container.Args, " ")) + " &"
	}
	d.follow(t, p)

	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		reply, err := http.Get(probe)
		healthy := err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
		listed := d.shell(t, "shoal cluster --format jsonl --join "+first)
		if healthy && strings.Count(listed, "\n") == 3 {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the probe gave %v, %v, and the executors are:\n%s", reply, err, listed)
		}
	}
}

// followInstallPage installs the last commit under a tag of its own, which must stay out of the user's module cache.
func followInstallPage(t *testing.T, p chapter) {
	const tag = "v0.999.0"
	check(t, exec.CommandContext(t.Context(), "go", "mod", "download").Run()) // go get reads more go.mod files than a build does
	origin := filepath.Join(t.TempDir(), "shoal")
	p.replace("/srv/git/shoal", origin)
	d := newDesk(t, "")
	d.useGo(t, t.TempDir())
	check(t, os.Remove(filepath.Join(d.bin, "shoal")))
	d.shell(t, "git clone -q --no-tags '"+checkout+"' "+origin+"; git -C "+origin+" tag "+tag)
	d.follow(t, p)

	unpacked := "shoal_" + tag + "_linux_amd64/shoal"
	d.shell(t, "(cd shoal/dist && shasum -c SHA256SUMS); tar xf shoal/dist/*.tar.gz")
	for _, program := range []string{"shoal", unpacked} {
		if got := d.shell(t, program+" version"); !strings.HasPrefix(got, "shoal "+tag+" ") {
			t.Errorf("%s is %s", program, got)
		}
	}
	d.shell(t, unpacked+" sql -e 'CREATE TABLE parquet.`out/unpacked` AS SELECT status, count(*) AS n FROM csv.`orders` GROUP BY status'")
	wantRows(t, "SELECT n FROM parquet.`out/unpacked` WHERE status = 'paid'", "n 4")

	readme := readManual(t)
	program := readme[len(readme)-1].blocks[slices.IndexFunc(readme[len(readme)-1].blocks, func(b block) bool { return b.kind == "go" })]
	check(t, os.WriteFile("job/main.go", []byte(program.text), 0o600))
	d.shell(t, "go build -C job -o job; job/job")
	wantRows(t, "SELECT sum(revenue) AS revenue FROM parquet.`out/daily`", "revenue 42.75")
}

// TestManualsCheckoutCommands runs the manual's go commands, fenced or in the prose. Where one runs tests,
// which .ci/run does anyway, it only shows that the packages, the flags and the tests exist.
func TestManualsCheckoutCommands(t *testing.T) {
	ci := readText(t, filepath.Join(checkout, ".ci", "run"))
	var commands []string
	for _, p := range readManual(t) {
		lines := p.spans()
		for _, b := range p.blocks {
			lines = append(lines, b.text)
		}
		for _, command := range checkoutCommand.FindAllString(strings.Join(lines, "\n"), -1) {
			commands = append(commands, strings.TrimSpace(command))
		}
	}
	slices.Sort(commands)
	for _, command := range slices.Compact(commands) {
		want := ""
		switch only := regexp.MustCompile(`-run (\w+)`).FindStringSubmatch(command); {
		case strings.Contains(ci, "\nstep "+command):
			continue
		case strings.HasPrefix(command, "go generate"): // it would write to the checkout; other tests compare its output
			command = strings.Replace(command, "generate", "generate -n", 1)
			want = "go "
		case strings.Contains(command, "shoal-bench"):
			command, want = command+" -sf 0.01 -runs 1", "speed-up"
		case strings.Contains(command, " -bench "):
			command, want = command+" -benchtime 1x", "ns/op"
		case only != nil:
			command, want = command+" -list "+only[1], only[1]
		case strings.HasPrefix(command, "go test"):
			command, want = command+" -list .", "Test"
		}
		t.Run(command, func(t *testing.T) {
			bash := exec.CommandContext(t.Context(), "bash", "-c", command)
			bash.Dir, bash.Env = checkout, append(os.Environ(), "GOBIN="+t.TempDir())
			if output, err := bash.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
				t.Errorf("%v, or no %q in:\n%s", err, want, output)
			}
		})
	}
}
