//go:build interop && linux

package cluster_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/internal/testserver/s3test"
)

// hub is the address of the bridge, the driver and MinIO, in a network that only the test can reach.
const hub = "10.77.0.1"

// inOwnNetwork runs the test again in new namespaces, and reports whether this is that run.
func inOwnNetwork(t *testing.T) bool {
	if os.Getenv(binaryVariable) != "" {
		return true
	}
	if out, err := exec.Command("unshare", "--map-root-user", "--net", "ip", "link",
		"add", "name", "trial", "type", "veth").CombinedOutput(); err != nil {
		t.Skipf("cannot make network namespaces: %v: %s", err, out)
	}
	again := exec.Command("unshare", "--map-root-user", "--net", os.Args[0],
		"-test.v", "-test.run=^"+t.Name()+"$", fmt.Sprint("-runs=", *runs))
	again.Env = append(os.Environ(), binaryVariable+"="+buildShoal(t))
	out, err := again.CombinedOutput()
	t.Logf("%s", out)
	if err != nil {
		t.Fatal(err)
	}
	return false
}

// machine is a network namespace with a cable to the bridge.
type machine struct {
	cable, address string
	enter          []string
}

func newMachine(t *testing.T, number int) machine {
	keeper := exec.Command("sleep", "infinity")
	keeper.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if err := keeper.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup((&process{Cmd: keeper}).kill)
	pid := strconv.Itoa(keeper.Process.Pid)
	m := machine{
		fmt.Sprint("cable", number), fmt.Sprint("10.77.0.", 10+number),
		[]string{must(exec.LookPath("nsenter"))(t), "--target", pid, "--net"},
	}
	run(t, "ip", "link", "add", "name", m.cable, "up", "master", "hub", "type", "veth", "peer", "name", "eth0", "netns", pid)
	run(t, append(m.enter, "sh", "-ec", "ip address add "+m.address+"/24 dev eth0; ip link set eth0 up; ip link set lo up")...)
	return m
}

func TestWritesSurviveAPartitionThatHeals(t *testing.T) {
	if !inOwnNetwork(t) {
		return
	}
	run(t, "sh", "-ec", "ip link set lo up; ip link add name hub address 02:00:00:00:00:01 up type bridge; ip address add "+
		hub+"/24 dev hub")
	front := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(must(url.Parse(s3test.MinIO(t).URL))(t)))
	front.Listener = must(net.Listen("tcp", hub+":0"))(t)
	front.Start()
	defer front.CloseClientConnections()
	bucket := s3test.Server{URL: front.URL}
	bucket.Use()

	var machines []machine
	var executors []*process
	for number := range 3 {
		machines = append(machines, newMachine(t, number))
		command := append(machines[number].enter, buildShoal(t), "executor",
			"--bind", machines[number].address, "--join", machines[0].address)
		executors = append(executors, startExecutor(t, bucket.Environment(), command...))
	}
	c := newChaos(t, s3test.Root, executors)
	for seed := range *runs {
		random := rand.New(rand.NewPCG(seed, 1))
		cut, lasts := []machine{machines[random.IntN(3)]}, time.Duration(random.IntN(6000))*time.Millisecond
		switch seed % 25 {
		case 1, 11, 21: // the driver is left alone
			cut = machines
		case 2: // gossip forgets the executor, and must find it again
			lasts = 45 * time.Second
		}
		c.strike(seed, random, func() {
			for _, m := range cut {
				run(t, "ip", "link", "set", m.cable, "nomaster")
			}
			time.Sleep(lasts)
			for _, m := range cut {
				run(t, "ip", "link", "set", m.cable, "master", "hub")
			}
		})
	}
}
