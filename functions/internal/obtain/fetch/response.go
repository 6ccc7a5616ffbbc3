package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	// Reading an unwanted body of up to maxDrain bytes, for up to drainWait, is cheaper than
	// opening a new connection.
	maxDrain  = 64 << 10
	drainWait = 100 * time.Millisecond

	// firstBuffer holds a typical page.
	firstBuffer = 32 << 10
	// maxLimit keeps arithmetic on a limit from overflowing.
	maxLimit = math.MaxInt / 4
)

// Response is a server's answer, with its body still to be read. ReadPrefix and ReadAll both
// start at the body's first byte, and what they return stays valid after Close. A Response is not
// safe for concurrent use.
type Response struct {
	Status int
	// Proto is "HTTP/1.1", "HTTP/2.0" and so on.
	Proto string
	// Header is as the server sent it, so its framing fields describe the body before decoding.
	Header http.Header

	exchange exchange
	wire     wire
	length   int64 // of the wire; negative if unknown
	decoder  decoder
	decoded  []byte
	err      error // why nothing more can be decoded; io.EOF at the body's proper end
}

func newResponse(ex exchange, resp *http.Response) *Response {
	r := &Response{
		Status:   resp.StatusCode,
		Proto:    resp.Proto,
		Header:   resp.Header,
		exchange: ex,
		wire:     wire{body: resp.Body},
		length:   resp.ContentLength,
	}
	r.decoder = decoder{source: &r.wire, pending: parseCodings(resp.Header)}
	if len(resp.TransferEncoding) > 0 {
		r.Header["Transfer-Encoding"] = resp.TransferEncoding
	}
	if r.Status == http.StatusNoContent || r.Status == http.StatusNotModified {
		// Their Content-Length, if any, is that of a body which they do not carry.
		r.length, r.err = 0, io.EOF
	}
	return r
}

// ReadPrefix returns the decoded body up to limit. What lies beyond is no error.
func (r *Response) ReadPrefix(limit int64) ([]byte, error) {
	want := int(min(limit, maxLimit))
	for len(r.decoded) < want && r.err == nil {
		r.readMore(want)
	}
	if len(r.decoded) < want && !errors.Is(r.err, io.EOF) {
		return nil, r.err
	}
	n := min(want, len(r.decoded))
	return r.decoded[:n:n], nil
}

// ReadAll returns the decoded body, or fails with outcome.TooLarge if it is longer than limit.
func (r *Response) ReadAll(limit int64) ([]byte, error) {
	limit = min(limit, maxLimit-1)
	if r.decodedLength() <= limit {
		body, err := r.ReadPrefix(limit + 1)
		if int64(len(body)) <= limit {
			return body, err
		}
	}
	return nil, tooLarge(limit)
}

// Close ends the exchange. It keeps the connection if little of the body is left, and never waits
// long for that.
func (r *Response) Close() {
	// HTTP/2 can abandon a body and keep the connection.
	if r.wire.err == nil && r.length > 0 && r.length-r.wire.read <= maxDrain && r.Proto != "HTTP/2.0" {
		giveUp := time.AfterFunc(drainWait, r.exchange.cancel)
		r.wire.drain()
		giveUp.Stop()
	}
	_ = r.wire.body.Close()
	r.exchange.end()
	r.decoder.release()
	if r.err == nil {
		r.err = netfault.Final(outcome.InternalError, "the response was read after it was closed")
	}
}

// decodedLength is negative if the headers do not tell it.
func (r *Response) decodedLength() int64 {
	if r.decoder.encoded() {
		return -1
	}
	return r.length
}

// readMore reads once, towards a total of want decoded bytes.
func (r *Response) readMore(want int) {
	have := len(r.decoded)
	if have == cap(r.decoded) {
		room := int64(max(2*have, firstBuffer))
		if length := r.decodedLength(); length >= int64(have) {
			room = min(length, maxLimit) + 1 // The spare byte lets a read find the end.
		}
		r.decoded = append(make([]byte, 0, min(room, int64(want))), r.decoded...)
	}

	n, err := r.decoder.read(r.decoded[have:cap(r.decoded)], want)
	r.decoded = r.decoded[:have+n]
	if err != nil {
		r.err = r.ending(err)
	}
}

// ending returns io.EOF if the body ended properly, and otherwise the fault.
func (r *Response) ending(err error) error {
	if errors.Is(err, io.EOF) {
		// A coding may end before the framing does, and only the framing's end frees the connection.
		r.wire.drain()
	}
	switch {
	case r.wire.err != nil && !errors.Is(r.wire.err, io.EOF):
		return r.exchange.blame(netfault.Transient(outcome.BodyCut, "the body broke off after %d bytes", r.wire.read))
	case errors.Is(err, io.EOF):
		return io.EOF
	case errors.Is(err, io.ErrUnexpectedEOF):
		return netfault.Transient(outcome.BodyCut, "the compressed body broke off after %d bytes", r.wire.read)
	case errors.Is(err, errPadded):
		return netfault.Final(outcome.TooLarge, "the compressed body is far larger than what it decodes to")
	}
	return netfault.Final(outcome.BadEncoding, "the body cannot be decoded as its Content-Encoding says")
}

// wire is the body as it was sent. It remembers its error, which a decoder may disguise.
type wire struct {
	body io.ReadCloser
	read int64
	err  error
}

func (w *wire) Read(p []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.body.Read(p)
	w.read += int64(n)
	w.err = err
	return n, err
}

func (w *wire) drain() {
	if w.err == nil {
		_, _ = io.CopyN(io.Discard, w, maxDrain+1) // Read keeps the error.
	}
}

func tooLarge(limit int64) error {
	return netfault.Final(outcome.TooLarge, "the body is larger than the limit of %s", size(limit))
}

// size writes a limit in the unit that it was most likely given in.
func size(n int64) string {
	for _, unit := range []struct {
		bytes int64
		name  string
	}{{1e6, "MB"}, {1 << 20, "MiB"}, {1 << 10, "KiB"}} {
		if n > 0 && n%unit.bytes == 0 {
			return fmt.Sprintf("%d %s", n/unit.bytes, unit.name)
		}
	}
	return fmt.Sprintf("%d bytes", n)
}

// Received returns the Response for an exchange that a browser or a provider made. Its body is
// already decoded, and whoever supplies it bounds its reads.
func Received(ctx context.Context, status int, header http.Header, body io.Reader) *Response {
	header = header.Clone()
	if header == nil {
		header = http.Header{}
	}
	header.Del("Content-Encoding")
	return newResponse(newExchange(ctx, defaultTimeout), &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(body), ContentLength: -1})
}
