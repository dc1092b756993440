//go:build interop && unix

package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
)

var labScreenshots = flag.String("lab-screenshots", "", "save pictures of JupyterLab in this absolute `folder`")

// The cells of the notebook, by their position.
const (
	goCell = iota
	progressCell
	tableCell
	largeNumbersCell
	longNamesCell
	misspeltCell
	mixedCell
)

var labCells = []string{
	goCell: `// It's a query that ends when the test says so.
func gate(id int64) int64 {
	for _, err := os.Stat("open"); id == 7 && err != nil; _, err = os.Stat("open") { time.Sleep(10 * time.Millisecond) }
	return id
}
s.Register(dataframe.Func("gate", gate))`,
	progressCell:     "SELECT sum(gate(id)) AS total FROM range(0, 8, 1, 8) -- it's slow",
	tableCell:        "VALUES ('a     b', 1.5), ('a b', NULL), ('NULL', 0), (NULL, 20) AS t(text, number)",
	largeNumbersCell: "VALUES ('north', 1.5e12), ('south', NULL), (NULL, 4e11) AS t(region, revenue);\n%plot bar",
	longNamesCell: "SELECT 'Enterprise customers with a yearly contract, region ' || id AS segment, id * 1e6 AS seats FROM range(1, 5);\n" +
		"%plot bar",
	misspeltCell: "SELEC * FROM t",
	mixedCell:    "values := []string{\"select\"}\nselect 1 as one;\nfor range values {}\nSELECT nope",
}

func TestJupyterLab(t *testing.T) {
	lab := openJupyterLab(t)
	lab.run(goCell)

	lab.start(progressCell)
	lab.await(progressCell, `cell.querySelector("progress[max]") && /of 8 tasks/.test(cell.innerText)`)
	lab.screenshot("progress")
	check(t, os.WriteFile("open", nil, 0o600))
	lab.await(progressCell, `cell.querySelector("td")?.innerText === "28" && cell.querySelectorAll(".jp-OutputArea-child").length === 1`)

	lab.run(tableCell)
	lab.await(tableCell, `cell.querySelectorAll("td").length === 8`)
	lab.want(tableCell, `[...cell.querySelectorAll("td:first-child")].map(td => td.innerText)`, "a     b", "a b", "NULL", "NULL")
	lab.want(tableCell, `[...cell.querySelectorAll("td:first-child")].map(td => getComputedStyle(td.firstElementChild ?? td).fontStyle)`,
		"normal", "normal", "normal", "italic")

	lab.run(largeNumbersCell)
	lab.wantChart(largeNumbersCell, "0", "500B", "1T", "1.5T", "north", "NULL", "south", "NULL", "revenue", "region")
	lab.run(longNamesCell)
	lab.wantChart(longNamesCell, "0", "1M", "2M", "3M", "4M",
		"Enterprise customers …rly contract, region 1", "Enterprise customers …rly contract, region 2",
		"Enterprise customers …rly contract, region 3", "Enterprise customers …rly contract, region 4", "segment", "seats")

	lab.run(misspeltCell)
	lab.await(misspeltCell, `cell.innerText.includes("[PARSE_SYNTAX_ERROR] line 1, column 1")`)
	lab.run(mixedCell)
	lab.await(mixedCell, `cell.innerText.includes("[UNRESOLVED_COLUMN] line 4, column 8")`)

	// JupyterLab's theme makes keywords bold.
	const keywords = `[...cell.querySelectorAll(".cm-line span")].filter(s => getComputedStyle(s).fontWeight >= 600).map(s => s.innerText)`
	lab.want(goCell, keywords, "func", "for", "nil", "return")
	lab.want(progressCell, keywords, "SELECT", "AS", "FROM")
	lab.want(mixedCell, keywords, "select", "as", "for", "range", "SELECT")
	lab.screenshot("results")
}

// jupyterLab is a notebook of labCells that is open in Chromium.
type jupyterLab struct {
	t   *testing.T
	tab context.Context
}

func openJupyterLab(t *testing.T) jupyterLab {
	t.Chdir(t.TempDir())
	for _, variable := range []string{"JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"} {
		t.Setenv(variable, t.TempDir())
	}
	if got := shoal(t.Context(), "", "kernel", "install"); got.status != 0 {
		t.Fatalf("got %+v", got)
	}
	t.Setenv(asProgram, "1") // The installed program is this test binary.
	var cells []ipynb.Cell
	for _, source := range labCells {
		cells = append(cells, ipynb.Cell{Type: ipynb.Code, Source: source})
	}
	check(t, ipynb.Write("test.ipynb", cells))
	address := serveJupyterLab(t)

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.WSURLReadTimeout(labPatience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	browser, closeBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(closeBrowser)
	tab, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	// The window is tall, since JupyterLab draws only the cells that are in view.
	check(t, chromedp.Do(tab, chromedp.EmulateViewport(1100, 2300), chromedp.Navigate(address)))
	lab := jupyterLab{t, tab}
	lab.await(mixedCell, `cell && panel.sessionContext.session?.kernel?.status === "idle" &&
		panel.content.codeMimetype === "text/x-shoal"`)
	return lab
}

// labPatience is far longer than any step takes, even on a busy machine.
const labPatience = 2 * time.Minute

// serveJupyterLab starts a server that asks nothing of the internet, and returns the address of the notebook.
func serveJupyterLab(t *testing.T) string {
	address, token := unusedAddress(t), rand.Text()
	host, port, _ := strings.Cut(address, ":")
	server := exec.CommandContext(t.Context(), "jupyter-lab", "--no-browser", "--allow-root", "--expose-app-in-browser",
		"--ip="+host, "--port="+port, "--ServerApp.port_retries=0", "--IdentityProvider.token="+token, "--log-level=WARN",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	server.Stderr = t.Output()
	server.WaitDelay = time.Second // The kernel holds the pipe until it sees that the server has gone.
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	for deadline := time.Now().Add(labPatience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get("http://" + address + "/api"); err == nil {
			response.Body.Close()
			return fmt.Sprintf("http://%s/doc/tree/test.ipynb?token=%s", address, token)
		}
	}
	t.Fatal("JupyterLab did not start")
	return ""
}

// inCell makes an expression of JavaScript that can use the notebook's panel, and the element of one cell.
func inCell(index int, expression string) string {
	return fmt.Sprintf(`(() => {
		const panel = [...window.jupyterapp?.shell.widgets("main") ?? []].find(widget => widget.sessionContext)
		const cell = panel?.content.widgets[%d]?.node
		return %s
	})()`, index, expression)
}

func (l jupyterLab) await(index int, condition string) {
	l.t.Helper()
	poll := chromedp.Poll[bool](inCell(index, "Boolean("+condition+")"),
		chromedp.WithPollingInterval(50*time.Millisecond), chromedp.WithPollingTimeout(labPatience))
	if _, err := chromedp.Run(l.tab, poll); err != nil {
		text, _ := chromedp.Run(l.tab, chromedp.Evaluate[string]("document.body.innerText"))
		l.t.Fatalf("cell %d never had %s: %v\n%s", index, condition, err, text)
	}
}

// start gives the command of Ctrl-Enter.
func (l jupyterLab) start(index int) {
	l.t.Helper()
	l.await(index, fmt.Sprintf(`(panel.content.activeCellIndex = %d, jupyterapp.commands.execute("notebook:run-cell"))`, index))
}

func (l jupyterLab) run(index int) {
	l.t.Helper()
	l.start(index)
	l.await(index, `/\d/.test(cell.querySelector(".jp-InputPrompt").innerText)`)
}

func (l jupyterLab) want(index int, list string, want ...string) {
	l.t.Helper()
	got, err := chromedp.Run(l.tab, chromedp.Evaluate[[]string](inCell(index, list)))
	if err != nil || !slices.Equal(got, want) {
		l.t.Errorf("cell %d has %q (%v), want %q", index, got, err, want)
	}
}

// wantChart lays out the cell's image, and checks the texts that lie wholly within it.
func (l jupyterLab) wantChart(index int, want ...string) {
	l.t.Helper()
	l.await(index, `cell.querySelector(".jp-RenderedSVG img")?.naturalWidth`)
	l.want(index, `(() => {
		const source = cell.querySelector(".jp-RenderedSVG img").src, box = document.body.appendChild(document.createElement("div"))
		box.innerHTML = decodeURIComponent(source.slice(source.indexOf(",") + 1))
		const isWhole = ({x, width}) => x >= 0 && x + width <= box.firstChild.width.baseVal.value
		const texts = [...box.querySelectorAll("text")].filter(text => isWhole(text.getBBox())).map(text => text.textContent)
		box.remove()
		return texts
	})()`, want...)
}

func (l jupyterLab) screenshot(name string) {
	if *labScreenshots != "" {
		picture, err := chromedp.Run(l.tab, chromedp.CaptureScreenshot())
		check(l.t, err)
		check(l.t, os.WriteFile(filepath.Join(*labScreenshots, name+".png"), picture, 0o600))
	}
}
