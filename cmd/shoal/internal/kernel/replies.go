package kernel

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/cell"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/terminal"
	"github.com/shoal-engine/shoal/dataframe"
)

// controlReply answers what may be asked while a cell runs. It is nil for an unknown request.
func (k *kernel) controlReply(r *request) fields {
	switch r.kind {
	case "kernel_info_request":
		version := "unknown"
		if build, ok := debug.ReadBuildInfo(); ok {
			version = build.Main.Version
		}
		return fields{
			"status": "ok", "protocol_version": protocolVersion, "implementation": "shoal", "implementation_version": version,
			"banner": "Shoal: a cell is SQL or Go. %help lists the commands.",
			"language_info": fields{
				"name": "go", "version": runtime.Version(), "mimetype": "text/x-go", "file_extension": ".go",
				// JupyterLab looks for the name, which highlight.js registers, and falls back on the media type.
				"codemirror_mode": fields{"name": "shoal", "mime": "text/x-sql"},
			},
		}
	case "interrupt_request":
		k.interruptCell()
		return fields{"status": "ok"}
	case "shutdown_request":
		return fields{"status": "ok", "restart": r.content.Restart}
	}
	return nil
}

func (k *kernel) shellReply(ctx context.Context, r *request) fields {
	switch r.kind {
	case "execute_request":
		return k.execute(ctx, r)
	case "complete_request":
		return k.complete(ctx, r.content.Code, r.content.Cursor)
	case "is_complete_request":
		if k.engine.Syntax.Complete(r.content.Code) {
			return fields{"status": "complete"}
		}
		return fields{"status": "incomplete", "indent": ""}
	case "inspect_request":
		return fields{"status": "ok", "found": false, "data": fields{}, "metadata": fields{}}
	case "history_request":
		return fields{"status": "ok", "history": []string{}}
	case "comm_info_request":
		return fields{"status": "ok", "comms": fields{}}
	}
	return k.controlReply(r)
}

func (k *kernel) execute(ctx context.Context, r *request) fields {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	k.interrupt.Store(&cancel)
	k.current.Store(r)
	var err error
	if strings.TrimSpace(r.content.Code) != "" { // with no code, a client asks for the count
		err = k.run(ctx, r)
	}
	if err == nil {
		return fields{"status": "ok", "execution_count": k.engine.Count(), "user_expressions": fields{}, "payload": []string{}}
	}
	name, text := "Error", strings.Map(terminal.Harmless, err.Error()) // Jupyter obeys escapes in a traceback
	if known, ok := errors.AsType[*dataframe.Error](err); ok {
		name = known.Class
	} else if errors.Is(err, cell.ErrInterrupted) {
		name = "Interrupted"
	}
	failure := fields{"ename": name, "evalue": text, "traceback": strings.Split(text, "\n")}
	if !r.content.Silent {
		k.publish(r, "error", failure)
	}
	failure["status"], failure["execution_count"] = "error", k.engine.Count()
	return failure
}

// run runs a request's code. By the protocol, only a request that is stored in the history raises the execution count,
// and a silent one is never stored.
func (k *kernel) run(ctx context.Context, r *request) error {
	if r.content.Silent {
		return k.engine.RunUncounted(ctx, r.content.Code)
	}
	run, count := k.engine.Run, k.engine.Count()+1
	if stores := r.content.StoreHistory; stores != nil && !*stores {
		run, count = k.engine.RunUncounted, k.engine.Count()
	}
	k.publish(r, "execute_input", fields{"code": r.content.Code, "execution_count": count})
	defer k.followProgress(r)()
	return run(ctx, r.content.Code)
}

func (k *kernel) complete(ctx context.Context, code string, cursor int) fields {
	letters := []rune(code)
	cursor = min(max(cursor, 0), len(letters))
	start, candidates := k.engine.Complete(ctx, code, len(string(letters[:cursor])))
	matches := make([]string, len(candidates))
	for i, c := range candidates {
		matches[i] = c.Text
	}
	return fields{
		"status": "ok", "matches": matches, "cursor_start": utf8.RuneCountInString(code[:start]),
		"cursor_end": cursor, "metadata": fields{},
	}
}
