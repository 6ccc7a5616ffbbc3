// Package logsocket streams a job's log, status and progress over a WebSocket.
//
// Lines are read from the database as the client takes them, so a slow client holds one page of
// lines and no connection to the database, and delays nobody else.
package logsocket

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"connectrpc.com/connect"
	"github.com/coder/websocket"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/api"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/telemetry"
)

const (
	// subscribeWait is how long a new client has to send its filters before the log starts without them.
	subscribeWait = 500 * time.Millisecond
	// heartbeatEvery keeps proxies from closing a quiet stream.
	heartbeatEvery = 30 * time.Second
	// writeTimeout is how long a client may take nothing before it is dropped. It can resume by after_id.
	writeTimeout = 30 * time.Second
	// These are HTTP's 401 and 404 in the range that WebSocket leaves to applications.
	statusUnauthorized websocket.StatusCode = 4401
	statusNotFound     websocket.StatusCode = 4404
)

var (
	errUnsubscribed = errors.New("unsubscribed")
	errStopping     = &api.Error{Kind: connect.CodeUnavailable, Code: "UNAVAILABLE", Message: "the server is stopping; connect again with after_id"}
)

// session is one client's connection.
type session struct {
	service *api.JobService
	conn    *websocket.Conn
	// job is as the client last heard of it, and lastLine is the id of the last line sent. While a
	// subscription runs, they are its alone.
	job      *trawlv1.Job
	progress *trawlv1.Progress
	lastLine int64
}

// Serve upgrades the request and follows req's job until it ends, the client leaves or the server stops.
func Serve(w http.ResponseWriter, r *http.Request, service *api.JobService, req *trawlv1.StreamLogsRequest) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the guard has checked the Origin
	if err != nil {
		return // Accept has answered
	}
	counts := service.Telemetry
	counts.Record(telemetry.SocketsOpened, 1)
	counts.Record(telemetry.SocketsOpen, 1)
	defer counts.Record(telemetry.SocketsOpen, -1)
	// A read whose context ends drops the connection, before the client has been told why.
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	s, messages := &session{service: service, conn: conn, lastLine: req.AfterId}, make(chan []byte)
	var reading sync.WaitGroup
	reading.Go(func() { s.read(ctx, messages) })

	wait := subscribeWait
	if r.URL.RawQuery != "" {
		wait = 0 // the filters came with the URL
	}
	err = s.run(r.Context(), req, wait, messages)
	if refused, ok := errors.AsType[*auth.CredentialError](context.Cause(r.Context())); ok {
		err = refused
	}
	s.close(ctx, err)
	cancel()
	reading.Wait()
}

// read passes on the client's messages, and closes the channel when there can be no more.
func (s *session) read(ctx context.Context, messages chan<- []byte) {
	defer close(messages)
	for {
		_, text, err := s.conn.Read(ctx)
		if err != nil {
			return
		}
		select {
		case messages <- text:
		case <-ctx.Done():
			return
		}
	}
}

// run returns nil once the job has ended and all its lines are sent.
func (s *session) run(ctx context.Context, req *trawlv1.StreamLogsRequest, wait time.Duration, messages <-chan []byte) error {
	found, err := s.service.GetJob(ctx, &trawlv1.GetJobRequest{Id: req.Id})
	if err != nil {
		return err
	}
	s.job = found.Job
	id := found.Job.Id
	err = s.send(ctx, message{Type: "connected", Message: "Subscribed to job logs", JobID: id})

	var current subscription
	defer current.stop()
	start, heartbeat := time.After(wait), time.Tick(heartbeatEvery)
	for err == nil {
		select {
		case <-start:
			current = s.subscribe(ctx, req)
		case <-heartbeat:
			err = s.send(ctx, message{Type: "heartbeat"})
		case err = <-current.ended:
			return err
		case <-ctx.Done():
			return errGone
		case <-s.service.Stopping:
			return errStopping
		case text, open := <-messages:
			if !open {
				return errGone
			}
			switch c, faults := parseCommand(text, id); {
			case len(faults) > 0:
				start = nil // a client whose filters are wrong does not want the log without them
				err = s.sendError(ctx, api.Explain(ctx, s.service.Log, faults))
			case c.action == "ping":
				err = s.send(ctx, message{Type: "pong"})
			case c.action == "unsubscribe":
				err = errUnsubscribed
			default:
				current.stop()
				if !c.resumes {
					c.filters.AfterId = s.lastLine
				}
				start, current = nil, s.subscribe(ctx, c.filters)
			}
		}
	}
	return err
}

// close tells the client why the stream ends.
func (s *session) close(ctx context.Context, cause error) {
	code, reason := websocket.StatusNormalClosure, "the job has ended"
	switch {
	case errors.Is(cause, errGone):
		_ = s.conn.CloseNow()
		return
	case errors.Is(cause, errUnsubscribed):
		reason = "unsubscribed"
	case cause != nil:
		explained := api.Explain(ctx, s.service.Log, cause)
		_ = s.sendError(ctx, explained) // the close frame has the code too
		code, reason = closeCode(explained.Kind), explained.Code
	}
	_ = s.conn.Close(code, reason) // fails only if the client has left
}

func closeCode(kind connect.Code) websocket.StatusCode {
	switch kind {
	case connect.CodeUnauthenticated:
		return statusUnauthorized
	case connect.CodeNotFound:
		return statusNotFound
	case connect.CodeInvalidArgument:
		return websocket.StatusPolicyViolation
	case connect.CodeUnavailable:
		return websocket.StatusTryAgainLater
	}
	return websocket.StatusInternalError
}
