// Package inprocess lets an HTTP client call a handler with no connection. The handler gets the
// request's own context, and so its caller.
package inprocess

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
)

// Client passes each request to Handler.
type Client struct{ Handler http.Handler }

// Do returns once the handler has begun its reply. Closing the body ends the handler, and waits for it.
func (c Client) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	reader, writer := io.Pipe()
	w := &reply{header: http.Header{}, body: writer, begun: make(chan *http.Response, 1)}
	// A reader that has left would hold up the handler's next write for ever.
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	served := request.Clone(ctx)
	if served.Body == nil {
		served.Body = http.NoBody
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil { // as a server would
				w.WriteHeader(http.StatusInternalServerError)
				writer.CloseWithError(fmt.Errorf("the handler broke: %v", cause))
			}
		}()
		defer served.Body.Close()
		c.Handler.ServeHTTP(w, served)
		w.WriteHeader(http.StatusOK)
		writer.Close()
	}()
	response := <-w.begun
	response.Request, response.Body = request, body{reader, func() { cancel(); <-done }}
	return response, nil
}

type reply struct {
	header http.Header
	body   io.Writer
	once   sync.Once
	begun  chan *http.Response
}

func (r *reply) Header() http.Header { return r.header }

func (r *reply) WriteHeader(status int) {
	r.once.Do(func() {
		r.begun <- &http.Response{StatusCode: status, Status: http.StatusText(status), ProtoMajor: 1, ProtoMinor: 1, Header: r.header.Clone(), ContentLength: -1}
	})
}

func (r *reply) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	return r.body.Write(p)
}

// Flush is for Connect, which streams only to an http.Flusher.
func (r *reply) Flush() { r.WriteHeader(http.StatusOK) }

type body struct {
	io.Reader
	end func()
}

func (b body) Close() error {
	b.end()
	return nil
}
