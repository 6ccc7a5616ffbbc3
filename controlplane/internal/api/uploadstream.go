package api

// This file has what carries an upload's bytes: the request's body, and Connect's messages.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"time"

	"connectrpc.com/connect"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// uploadPatience is how long an upload may be silent before it counts as broken off.
const uploadPatience = time.Minute

var errServerStopping = errors.New("the server is stopping")

// WatchBody makes a read of a request's body fail when its sender has stalled, its call has ended,
// or the server is stopping.
func (s *ListService) WatchBody(next http.Handler) http.Handler {
	return watchBody(next, s.Stopping, uploadPatience)
}

func watchBody(next http.Handler, stopping <-chan struct{}, patience time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := &watchedBody{ReadCloser: r.Body, control: http.NewResponseController(w), patience: patience}
		done := make(chan struct{})
		var watching sync.WaitGroup
		defer watching.Wait()
		defer close(done)
		watching.Go(func() {
			select {
			case <-stopping:
				body.end(errServerStopping)
			case <-r.Context().Done():
				body.end(fmt.Errorf("the call ended: %w", context.Cause(r.Context())))
			case <-done:
			}
		})
		watched := r.WithContext(r.Context())
		watched.Body = body
		next.ServeHTTP(w, watched)
	})
}

type watchedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	patience time.Duration

	mu sync.Mutex
	// err is the first reason for which no more can be read.
	err error
}

func (b *watchedBody) Read(p []byte) (int, error) {
	silence := time.AfterFunc(b.patience, func() { b.end(fmt.Errorf("nothing came for %v", b.patience)) })
	defer silence.Stop()
	if err := b.note(nil); err != nil {
		return 0, err
	}
	n, err := b.ReadCloser.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) || err == nil {
		return n, b.note(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.err = err // it outranks the end of the call, which it may have caused
	return n, err
}

// note keeps err if it is the first, and returns the one that is.
func (b *watchedBody) note(err error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.err == nil {
		b.err = err
	}
	return b.err
}

// end fails the read that is under way, and all later ones.
func (b *watchedBody) end(why error) {
	if errors.Is(b.note(why), why) {
		_ = b.control.SetReadDeadline(time.Now()) // fails only if the connection has gone
	}
}

// UploadUrls implements ListService.
func (s *ListService) UploadUrls(ctx context.Context, stream *connect.ClientStream[trawlv1.UploadUrlsRequest]) (*trawlv1.UploadUrlsResponse, error) {
	file := &messageReader{stream: stream}
	if err := file.receive(); err != nil {
		return nil, unreadable(err)
	}
	return s.Upload(ctx, file.last.GetOptions(), file)
}

// messageReader joins the chunks of a stream.
type messageReader struct {
	stream *connect.ClientStream[trawlv1.UploadUrlsRequest]
	last   *trawlv1.UploadUrlsRequest
}

func (m *messageReader) Read(p []byte) (int, error) {
	for len(m.last.Chunk) == 0 {
		if m.last.Complete {
			return 0, io.EOF
		}
		if err := m.receive(); err != nil {
			return 0, err
		}
	}
	n := copy(p, m.last.Chunk)
	m.last.Chunk = m.last.Chunk[n:]
	return n, nil
}

func (m *messageReader) receive() error {
	switch received := m.stream.Receive(); {
	case m.stream.Err() != nil:
		return m.stream.Err()
	case !received:
		return errors.New(`the stream ended with no message marked "complete"`)
	case m.last != nil && m.stream.Msg().Options != nil:
		return errors.New("only the first message may have options")
	}
	m.last = m.stream.Msg()
	return nil
}
