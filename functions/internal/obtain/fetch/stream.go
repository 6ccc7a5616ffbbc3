package fetch

import "io"

// Stream returns the decoded body from its first byte, and holds none of it. It fails with
// outcome.TooLarge past limit. From now on the request's Timeout bounds each silence of the
// server, and not the whole. Only Close may be called afterwards.
func (r *Response) Stream(limit int64) io.Reader {
	r.exchange.timer.Stop()
	r.exchange.streaming = true
	return &stream{response: r, limit: min(limit, maxLimit)}
}

type stream struct {
	response    *Response
	read, limit int64
}

func (s *stream) Read(p []byte) (n int, err error) {
	r := s.response
	switch {
	case r.decodedLength() > s.limit:
		return 0, tooLarge(s.limit)
	case len(r.decoded) > 0: // what was peeked at
		n = copy(p, r.decoded)
		r.decoded = r.decoded[n:]
	case r.err == nil:
		// The time that the caller takes between reads is not the server's.
		r.exchange.timer.Reset(r.exchange.timeout)
		if n, err = r.decoder.read(p, int(s.limit)); err != nil {
			r.err = r.ending(err)
		}
		r.exchange.timer.Stop()
	default:
		return 0, r.err
	}
	if s.read += int64(n); s.read > s.limit {
		return 0, tooLarge(s.limit)
	}
	return n, nil
}
