package jupyter

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"runtime"
	"strings"
	"time"

	"github.com/ulplab/ulplab/kernel/internal/cell"
)

// arguments is all that this kernel reads from the content of any request.
type arguments struct {
	Code            string                     `json:"code"`
	Silent          bool                       `json:"silent"`
	StoreHistory    bool                       `json:"store_history"`
	StopOnError     bool                       `json:"stop_on_error"`
	UserExpressions map[string]json.RawMessage `json:"user_expressions"`
	Cursor          int                        `json:"cursor_pos"`
	Restart         bool                       `json:"restart"`
	CommID          string                     `json:"comm_id"`
	Seq             int                        `json:"seq"`
	Command         string                     `json:"command"`
}

func (s *Server) handle(ctx context.Context, r request) {
	s.publish(r, "status", object{"execution_state": "busy"})
	args := arguments{StoreHistory: true, StopOnError: true}
	var reply object
	if err := json.Unmarshal(r.content, &args); err != nil {
		reply = errorReply(&cell.Failure{Name: "BadRequest", Message: err.Error()})
	} else {
		reply = s.answer(ctx, r, args)
	}
	if name, ok := strings.CutSuffix(r.kind, "_request"); ok {
		r.socket.SendMulti(s.encode(r.route, r.header, name+"_reply", reply)) // a client that has gone needs no answer
	}
	if r.kind == "shutdown_request" {
		s.publish(r, "shutdown_reply", reply)
		defer s.stop()
	}
	s.publish(r, "status", object{"execution_state": "idle"})
}

func (s *Server) answer(ctx context.Context, r request, args arguments) object {
	if r.socket == s.shell { // the engine is not shared with the control channel
		aborted := s.aborting > 0
		s.aborting = max(s.aborting-1, 0)
		switch {
		case r.kind == "execute_request" && aborted:
			return object{"status": "aborted", "execution_count": s.count}
		case r.kind == "execute_request":
			return s.execute(ctx, r, args)
		case r.kind == "complete_request":
			return s.complete(ctx, args)
		case r.kind == "inspect_request":
			return s.inspect(ctx, args)
		}
	}
	switch r.kind {
	case "kernel_info_request":
		return object{
			"status": "ok", "protocol_version": protocolVersion, "implementation": "ulplab", "implementation_version": s.version,
			"language_info": object{"name": "go", "version": runtime.Version(), "mimetype": "text/x-go", "file_extension": ".go"},
			"banner":        "ulplab's embedded Go kernel. %help lists its commands.", "debugger": false, "help_links": []string{},
		}
	case "interrupt_request":
		s.Interrupt()
		return object{"status": "ok"}
	case "shutdown_request":
		return object{"status": "ok", "restart": args.Restart}
	case "history_request":
		return object{"status": "ok", "history": []string{}}
	case "is_complete_request":
		status, indent := cell.Ready(args.Code)
		return object{"status": status, "indent": indent}
	case "comm_info_request":
		return object{"status": "ok", "comms": object{}}
	case "debug_request":
		return object{"type": "response", "seq": 0, "request_seq": args.Seq, "command": args.Command, "success": false, "message": "this kernel has no debugger"}
	case "comm_open":
		s.publish(r, "comm_close", object{"comm_id": args.CommID, "data": object{}})
	}
	return errorReply(&cell.Failure{Name: "NotSupported", Message: "this kernel does not take " + r.kind + " on this channel"})
}

func errorReply(f *cell.Failure) object {
	return object{"status": "error", "ename": f.Name, "evalue": f.Message, "traceback": f.Traceback()}
}

func (s *Server) execute(ctx context.Context, r request, args arguments) object {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	s.interrupt = cancel
	s.mu.Unlock()

	publish := func(kind string, content object) {
		if !args.Silent {
			s.publish(r, kind, content)
		}
	}
	if args.StoreHistory && !args.Silent {
		s.count++
	}
	publish("execute_input", object{"code": args.Code, "execution_count": s.count})
	output := newGates(s.engine.Scratch(), rand.Text(), func(o cell.Output) { publish(s.messageFor(o)) })
	failure := s.engine.Execute(ctx, s.count, args.Code, output.take)
	output.close()
	if failure == nil {
		expressions := object{}
		for name := range args.UserExpressions {
			expressions[name] = errorReply(&cell.Failure{Name: "NotSupported", Message: "no value outlives its cell"})
		}
		return object{"status": "ok", "execution_count": s.count, "user_expressions": expressions, "payload": []string{}}
	}
	publish("error", object{"ename": failure.Name, "evalue": failure.Message, "traceback": failure.Traceback()})
	if args.StopOnError && !args.Silent {
		s.aborting = s.awaitRestOfRun()
	}
	reply := errorReply(failure)
	reply["execution_count"] = s.count
	return reply
}

// awaitRestOfRun returns how many requests are waiting, once no more have come for a moment.
// "Run All" sends its cells one after another, and a syntax error can fail sooner than the
// next arrives. The failure's reply is held meanwhile, so nothing that answers it is among them.
func (s *Server) awaitRestOfRun() int {
	const quiet, longest = 250 * time.Millisecond, 5 * time.Second
	waiting := -1
	for start := time.Now(); waiting < len(s.queue) && time.Since(start) < longest; time.Sleep(quiet) {
		waiting = len(s.queue)
	}
	return len(s.queue)
}

func (s *Server) messageFor(o cell.Output) (kind string, content object) {
	if o.Stream != "" {
		return "stream", object{"name": o.Stream, "text": o.Text}
	}
	kind, transient := "display_data", object{}
	if o.DisplayID != "" {
		if s.shown[o.DisplayID] {
			kind = "update_display_data"
		}
		transient["display_id"], s.shown[o.DisplayID] = o.DisplayID, true
	}
	return kind, object{"data": o.Data, "metadata": object{}, "transient": transient}
}
