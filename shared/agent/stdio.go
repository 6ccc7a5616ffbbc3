package agent

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswers is how long calls under way may take once the input has closed.
const lastAnswers = 10 * time.Second

// Serve speaks with one client until in closes or ctx ends.
func (s *Server) Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	transport := &answering{Transport: &mcp.IOTransport{Reader: in, Writer: out}, ended: ctx.Done(), open: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
	return s.mcp.Run(asLifetime(ctx), transport)
}

// answering holds back the end of the input until its calls are answered. The SDK would drop them,
// and a client that is a pipe closes its end at once.
type answering struct {
	mcp.Transport
	mcp.Connection
	ended    <-chan struct{}
	answered chan struct{}

	mu   sync.Mutex
	open map[jsonrpc.ID]bool
}

func (a *answering) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	a.Connection, err = a.Transport.Connect(ctx)
	return a, err
}

func (a *answering) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := a.Connection.Read(ctx)
	if errors.Is(err, io.EOF) {
		a.awaitAnswers()
	}
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.open[request.ID] = true
	}
	return message, err
}

func (a *answering) Write(ctx context.Context, message jsonrpc.Message) error {
	err := a.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.open, response.ID)
		select {
		case a.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (a *answering) awaitAnswers() {
	for late := time.After(lastAnswers); a.hasOpenCalls(); {
		select {
		case <-a.answered:
		case <-late:
			return
		case <-a.ended:
			return
		}
	}
}

func (a *answering) hasOpenCalls() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.open) > 0
}
