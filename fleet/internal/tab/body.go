package tab

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	// chunkSize is how much one read asks of the browser, which answers only when it has as much.
	chunkSize = 256 << 10
	// maxGiveBack is how much of a body the Pilot may read and still have it shown.
	maxGiveBack = 1 << 20
)

// body streams a paused response. The browser is asked for nothing until it is first read.
type body struct {
	ctx      context.Context
	nav      *navigator
	response interception
	header   http.Header

	stream string
	unread []byte
	// start is all that was received, while that is no more than maxGiveBack.
	start    []byte
	received int64
	err      error
}

func newBody(ctx context.Context, nav *navigator, response interception, header http.Header) *body {
	b := &body{ctx: ctx, nav: nav, response: response, header: header}
	if response.ResponseStatusCode/100 == 3 && header.Get("Location") != "" {
		b.err = io.EOF // Chromium keeps no redirect's body
	}
	return b
}

func (b *body) taken() bool { return b.stream != "" }

func (b *body) Read(p []byte) (int, error) {
	for len(b.unread) == 0 {
		if b.err != nil {
			return 0, b.err
		}
		b.err = b.fill()
	}
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

func (b *body) fill() error {
	if !b.taken() {
		var opened struct{ Stream string }
		if err := b.send("Fetch.takeResponseBodyAsStream", params{"requestId": b.response.RequestID}, &opened); err != nil {
			return err
		}
		b.stream = opened.Stream
	}
	var chunk struct {
		Data               string
		Base64Encoded, EOF bool
	}
	if err := b.send("IO.read", params{"handle": b.stream, "size": chunkSize}, &chunk); err != nil {
		return err
	}
	b.unread = []byte(chunk.Data)
	if chunk.Base64Encoded {
		var err error
		if b.unread, err = base64.StdEncoding.DecodeString(chunk.Data); err != nil {
			return b.cut()
		}
	}
	if b.received += int64(len(b.unread)); b.received <= maxGiveBack {
		b.start = append(b.start, b.unread...)
	}
	if !chunk.EOF {
		return nil
	}
	// Chromium ends a broken stream as it does a whole one, so only a promised length can tell.
	promised, err := strconv.ParseInt(b.header.Get("Content-Length"), 10, 64)
	if err == nil && b.header.Get("Content-Encoding") == "" && b.received < promised {
		return b.cut()
	}
	return io.EOF
}

// send waits for the origin and not for the page, so silence is a timeout and no crash.
func (b *body) send(method string, p params, result any) error {
	n := b.nav
	var failure error
	returned := n.conn.start(func() error { return exchange(n.conn.session, method, p, result) }, &failure)
	ok, err := n.await(b.ctx, n.visit.Timeout, returned)
	switch {
	case err != nil:
		return err
	case !ok:
		return transient(outcome.Timeout, "the download from %s stalled for %s", n.course.url.Host(), n.visit.Timeout)
	}
	if err = n.conn.callError(failure); isRefusal(err) {
		return b.cut()
	}
	return err
}

func (b *body) cut() error {
	return transient(outcome.BodyCut, "the response of %s broke off after %d bytes", b.nav.course.url.Host(), b.received)
}

// giveBack shows a response that the Pilot has read from, which the browser no longer has.
func (b *body) giveBack() error {
	if b.received > maxGiveBack {
		return &render.Error{Reason: outcome.InternalError, Detail: fmt.Sprintf("a response cannot be shown after %d bytes of it were read", b.received)}
	}
	whole := bytes.NewBuffer(b.start)
	b.unread = nil
	if _, err := whole.ReadFrom(io.LimitReader(b, maxPage)); err != nil {
		return err
	}
	if whole.Len() > maxPage {
		return errTooLarge
	}
	b.header.Del("Content-Encoding")
	b.header.Del("Content-Length")
	return b.nav.resume(b.ctx, "Fetch.fulfillRequest", params{
		"requestId": b.response.RequestID, "responseCode": b.response.ResponseStatusCode,
		"responseHeaders": entries(b.header), "body": base64.StdEncoding.EncodeToString(whole.Bytes()),
	})
}

// release frees the stream, and with it the connection.
func (b *body) release() {
	b.unread, b.err = nil, io.ErrClosedPipe
	if b.taken() {
		// This fails only if the stream has gone with the tab.
		b.nav.conn.spawn(func() { _ = exchange(b.nav.conn.session, "IO.close", params{"handle": b.stream}, nil) })
	}
}
