package api

import (
	"net/http"
	"slices"
	"time"
)

// readerPatience is how long a client may leave a part of its reply unread. Until then it holds a
// connection, and with a Parquet export its tenant's turn too.
const readerPatience = 2 * time.Minute

// DropStalledReaders makes a write to a client that has stopped reading fail. A reply may take any
// time in all, and a stream may be silent for any time.
func DropStalledReaders(next http.Handler) http.Handler {
	return dropStalledReaders(next, readerPatience)
}

func dropStalledReaders(next http.Handler, patience time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(&timedReply{ResponseWriter: w, control: http.NewResponseController(w), patience: patience}, r)
	})
}

type timedReply struct {
	http.ResponseWriter
	control  *http.ResponseController
	patience time.Duration
}

// limit sets a deadline, and returns what lifts it: one that is left would end a silent HTTP/2 stream.
// Either fails only if the connection has gone.
func (w *timedReply) limit() (lift func()) {
	_ = w.control.SetWriteDeadline(time.Now().Add(w.patience))
	return func() { _ = w.control.SetWriteDeadline(time.Time{}) }
}

// Write times each chunk by itself, so that a slow client can read a long reply.
func (w *timedReply) Write(p []byte) (written int, err error) {
	if len(p) == 0 {
		return w.ResponseWriter.Write(p)
	}
	for chunk := range slices.Chunk(p, exportChunk) {
		lift := w.limit()
		n, err := w.ResponseWriter.Write(chunk)
		lift()
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// Flush is for Connect, which looks for an http.Flusher.
func (w *timedReply) Flush() { _ = w.FlushError() }

func (w *timedReply) FlushError() error {
	defer w.limit()()
	return w.control.Flush()
}

// Unwrap lets a WebSocket take over the connection, and a handler set deadlines.
func (w *timedReply) Unwrap() http.ResponseWriter { return w.ResponseWriter }
