package objects

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// StallTimeout is how long the body of a download or a listing may give no byte. Only tests change it.
var StallTimeout = 20 * time.Second

// slowStepTimeout is the limit for the steps that a healthy service may spend a long time on:
// accepting an upload, starting its reply, and finishing a copy or an upload in parts.
func slowStepTimeout() time.Duration { return 6 * StallTimeout }

// ErrStalled counts as a reply that broke off, which every SDK answers with a retry.
var ErrStalled = fmt.Errorf("the service stopped responding: %w", io.ErrUnexpectedEOF)

// watchdog cancels the context of a request when a step of the request makes no progress.
// It limits silence and not total time, so a large transfer over a slow network still succeeds.
type watchdog struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
}

// startWatchdog allows the first step the given time.
func startWatchdog(parent context.Context, limit time.Duration) *watchdog {
	ctx, cancel := context.WithCancelCause(parent)
	return &watchdog{ctx, cancel, time.AfterFunc(limit, func() { cancel(ErrStalled) })}
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// explain replaces the error that the watchdog's cancellation caused, which no SDK would retry.
// That includes io.EOF, since a server may answer the cancellation by ending its reply early.
func (w *watchdog) explain(err error) error {
	if err != nil && errors.Is(context.Cause(w.ctx), ErrStalled) {
		return ErrStalled
	}
	return err
}

// watchedReply is the body of a reply. The watchdog runs only during Read, so a slow reader is no stall.
type watchedReply struct {
	io.ReadCloser
	watchdog *watchdog
	limit    time.Duration
}

func (r watchedReply) Read(p []byte) (int, error) {
	r.watchdog.timer.Reset(r.limit)
	defer r.watchdog.timer.Stop()
	n, err := r.ReadCloser.Read(p)
	return n, r.watchdog.explain(err)
}

func (r watchedReply) Close() error {
	defer r.watchdog.stop()
	return r.ReadCloser.Close()
}

// watchedUpload is the body of a request. Each Read shows that the service has accepted the bytes before.
type watchedUpload struct {
	io.ReadCloser
	watchdog *watchdog
}

func (u watchedUpload) Read(p []byte) (int, error) {
	u.watchdog.timer.Reset(slowStepTimeout())
	return u.ReadCloser.Read(p)
}

// WatchedClient sends HTTP requests through a function, and fails those that stall at any point.
// A driver gives it to its SDK, either as the client or as the client's transport.
type WatchedClient func(*http.Request) (*http.Response, error)

// Do sends a request.
func (send WatchedClient) Do(request *http.Request) (*http.Response, error) {
	return send.within(request, slowStepTimeout())
}

// PromptClient is a [WatchedClient] for downloads from a server that must also start each reply within StallTimeout.
type PromptClient WatchedClient

// RoundTrip implements http.RoundTripper.
func (send PromptClient) RoundTrip(request *http.Request) (*http.Response, error) {
	return WatchedClient(send).within(request, StallTimeout)
}

// within sends a request whose reply must start within the given time.
func (send WatchedClient) within(request *http.Request, firstStep time.Duration) (*http.Response, error) {
	w := startWatchdog(request.Context(), firstStep)
	request = request.WithContext(w.ctx)
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = watchedUpload{request.Body, w}
	}
	response, err := send(request)
	if err != nil {
		defer w.stop()
		return response, w.explain(err)
	}
	w.timer.Stop()
	limit := slowStepTimeout()
	if request.Method == http.MethodGet {
		limit = StallTimeout
	}
	response.Body = watchedReply{response.Body, w, limit}
	return response, nil
}

// RoundTrip implements http.RoundTripper.
func (send WatchedClient) RoundTrip(request *http.Request) (*http.Response, error) {
	return send.Do(request)
}
