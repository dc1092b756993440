//go:build interop

package page_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder in which the browser tests leave what they saw")

// startBrowser starts a Chromium that can reach only this machine.
func startBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	check(t, chromedp.Do(browser))
	return browser
}

// tab is one of the browser's tabs.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T, browser context.Context, address string) tab {
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewWindow(true))
	t.Cleanup(closeTab)
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(1320, 866), chromedp.Navigate(address))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	check(b.t, err)
	return value
}

// text is what a reader sees in the first element that a selector matches.
func (b tab) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, fmt.Sprintf("document.querySelector(%q)?.innerText ?? ''", selector))
}

// await waits until an element shows each of some texts.
func (b tab) await(selector string, wants ...string) {
	b.t.Helper()
	for _, want := range wants {
		if !eventually(func() bool { return strings.Contains(b.text(selector), want) }) {
			b.t.Fatalf("%s never showed %q, but:\n%s", selector, want, b.text(selector))
		}
	}
}

// centre is the middle of an element, in the window.
func (b tab) centre(selector string) (x, y float64) {
	b.t.Helper()
	const find = "(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(%q).getBoundingClientRect())"
	point := evaluate[[2]float64](b, fmt.Sprintf(find, selector))
	return point[0], point[1]
}

func (b tab) screenshot(name string) {
	if *screenshots != "" {
		image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		check(b.t, err)
		check(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), image, 0o600))
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// relay stands between the browser and the page. It counts the page's polls, and can fail them.
type relay struct {
	url      string
	polls    atomic.Int64
	isBroken atomic.Bool
}

func newRelay(t *testing.T, address string) *relay {
	target, err := url.Parse(address)
	check(t, err)
	r := new(relay)
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.isBroken.Load() {
			panic(http.ErrAbortHandler)
		}
		r.polls.Add(1)
		forward.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/?" + target.RawQuery
	return r
}

// awaitRedraw waits until the page has dealt with a poll that began after this call. It starts the next only then.
func (r *relay) awaitRedraw(t *testing.T) {
	t.Helper()
	before := r.polls.Load()
	if !eventually(func() bool { return r.polls.Load() >= before+2 }) {
		t.Fatal("the page has stopped polling")
	}
}
