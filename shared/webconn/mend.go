package webconn

import (
	"bytes"
	"net"
	"strconv"
	"sync/atomic"

	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/outcome"
)

// mendedConn is an HTTP/1 connection whose responses are put in the strict form that net/http reads.
type mendedConn struct {
	net.Conn
	// asked is set before a request is written. The next bytes to come then start a response.
	asked  atomic.Bool
	mender mender
	// ready is mended and yet to be read, and err comes after it.
	ready []byte
	err   error
}

func (c *mendedConn) Read(p []byte) (int, error) {
	for len(c.ready) == 0 {
		if c.err != nil {
			return 0, c.err
		}
		n, err := c.Conn.Read(p)
		if c.asked.Swap(false) { // This read may have begun while the connection was idle.
			c.mender = mender{awaits: aHead}
		}
		if c.mender.passes(n) {
			return n, err
		}
		c.ready, c.err = c.mender.feed(make([]byte, 0, n+headSlack), p[:n]), err
		if c.mender.dropped > netfault.MaxHeaderBytes {
			c.err = netfault.Final(outcome.TooLarge, "the response's headers, trailers or chunk extensions are larger than %d KiB", netfault.MaxHeaderBytes>>10)
		} else if err != nil {
			c.ready = c.mender.giveUp(c.ready)
		}
	}
	n := copy(p, c.ready)
	if c.ready = c.ready[n:]; len(c.ready) == 0 {
		c.ready = nil
	}
	return n, nil
}

// refusedHead is no status line.
const refusedHead = "refused\r\n"

const lastChunk = "0\r\n"

// headSlack is room for what mending commonly adds.
const headSlack = 64

// part is a piece of a response that is made of lines.
type part int

const (
	nothing part = iota
	aHead
	aChunkSize
	aChunkEnd
	aTrailer
)

// mender rewrites one response as it comes. It never changes the body's own bytes, and leaves
// net/http to refuse whatever a browser would.
type mender struct {
	awaits part
	// held is what has come of that part.
	held []byte
	// data is how much of a chunk is to come before it.
	data int64
	// dropped counts what net/http's limits never see. A chunk's data pays for the extensions before it,
	// so that a long body may have one on every chunk.
	dropped int64
}

// passes reports whether the next n bytes need no mending, and if so counts them.
func (m *mender) passes(n int) bool {
	if int64(n) <= m.data {
		m.data -= int64(n)
		return true
	}
	return m.awaits == nothing
}

// feed appends to out what can be passed on, now that in has come.
func (m *mender) feed(out, in []byte) []byte {
	for len(in) > 0 && m.awaits != nothing {
		if m.dropped > netfault.MaxHeaderBytes {
			return out
		}
		if n := min(m.data, int64(len(in))); n > 0 {
			out, in, m.data = append(out, in[:n]...), in[n:], m.data-n
			continue
		}
		if m.held == nil && m.awaits == aHead {
			m.held = make([]byte, 0, min(len(in), typicalHead))
		}
		line, rest, whole := bytes.Cut(in, []byte("\n"))
		m.held, in = append(m.held, in[:len(in)-len(rest)]...), rest
		switch {
		case len(m.held) > netfault.MaxHeaderBytes && m.awaits != aHead:
			m.dropped += int64(len(m.held))
		case len(m.held) > netfault.MaxHeaderBytes, m.awaits == aHead && len(m.held) >= statusWindow && statusStart(m.held) < 0:
			out = m.giveUp(out)
		case whole && (m.awaits != aHead || len(line) <= 1):
			out = m.endLine(out)
		}
	}
	return append(out, in...)
}

func (m *mender) endLine(out []byte) []byte {
	line := bytes.TrimSpace(m.held)
	switch m.awaits {
	case aHead:
		if statusStart(m.held) < 0 || !bytes.HasSuffix(m.held, []byte("\n\n")) && !bytes.HasSuffix(m.held, []byte("\n\r\n")) {
			return out
		}
		mended, next, ok := appendHead(out, m.held)
		if !ok { // net/http overlooks some such faults, as it does a field with a space after its name.
			*m = mender{}
			return append(out, refusedHead...)
		}
		m.dropped += int64(max(0, len(m.held)-(len(mended)-len(out))))
		out, m.awaits = mended, next
	case aChunkSize:
		digits, _, _ := bytes.Cut(line, []byte(";"))
		size, err := strconv.ParseUint(string(bytes.TrimSpace(digits)), 16, 63)
		if err != nil {
			return m.giveUp(out)
		}
		if size == 0 { // The last chunk waits for the trailer's end, since net/http hides the cause of an error after it.
			m.dropped, m.awaits = m.dropped+int64(len(m.held)), aTrailer
			break
		}
		mended := append(strconv.AppendUint(out, size, 16), "\r\n"...)
		m.dropped = max(0, m.dropped+int64(max(0, len(m.held)-(len(mended)-len(out))))-int64(size))
		out, m.data, m.awaits = mended, int64(size), aChunkEnd
	case aChunkEnd:
		if string(m.held) != "\n" && string(m.held) != "\r\n" {
			return m.giveUp(out)
		}
		out, m.awaits = append(out, "\r\n"...), aChunkSize
	case aTrailer: // Browsers drop a trailer's fields.
		if len(line) == 0 {
			out, m.awaits = append(out, lastChunk+"\r\n"...), nothing
		} else {
			m.dropped += int64(len(m.held))
		}
	}
	if m.held = m.held[:0]; m.awaits == nothing {
		m.held = nil
	}
	return out
}

// giveUp appends what is held as it came, and mends no more.
func (m *mender) giveUp(out []byte) []byte {
	if m.awaits == aTrailer {
		out = append(out, lastChunk...)
	}
	out = append(out, m.held...)
	*m = mender{}
	return out
}
