package fetch

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is what RFC 9659 allows in HTTP.
const maxZstdWindow = 8 << 20

// A coding starts to decode input, which is not empty. Unless release is nil, it must be called
// once decoded is no longer needed.
type coding func(input *bufio.Reader) (decoded io.Reader, release func(), err error)

// A decompressor's tables and window cost more to allocate than a page costs to decode.
var gzipReaders, zlibReaders, flateReaders, brotliReaders, zstdReaders sync.Pool

// parseCodings skips names that it does not know, as servers put charsets and "none" there.
func parseCodings(h http.Header) []coding {
	var codings []coding
	for _, line := range h["Content-Encoding"] {
		for name := range strings.SplitSeq(line, ",") {
			switch strings.ToLower(strings.TrimSpace(name)) {
			case "gzip", "x-gzip":
				codings = append(codings, openGzip)
			case "deflate":
				codings = append(codings, openDeflate)
			case "br":
				codings = append(codings, openBrotli)
			case "zstd":
				codings = append(codings, openZstd)
			}
		}
	}
	return codings
}

// openDeflate takes the zlib format that the standard means, and the bare one that servers send.
func openDeflate(input *bufio.Reader) (io.Reader, func(), error) {
	head, _ := input.Peek(2) // The decompressor meets the same error.
	pool := &flateReaders
	if len(head) == 2 && head[0]&0x8f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
		pool = &zlibReaders
	}

	var err error
	r, pooled := pool.Get().(io.Reader)
	switch {
	case pooled:
		err = r.(flate.Resetter).Reset(input, nil)
	case pool == &zlibReaders:
		r, err = zlib.NewReader(input)
	default:
		r = flate.NewReader(input)
	}
	if err != nil {
		return nil, nil, err
	}
	return r, func() { pool.Put(r) }, nil
}

func openBrotli(input *bufio.Reader) (io.Reader, func(), error) {
	r, ok := brotliReaders.Get().(*brotli.Reader)
	if !ok {
		r = new(brotli.Reader)
	}
	return r, func() { brotliReaders.Put(r) }, r.Reset(input)
}

func openZstd(input *bufio.Reader) (io.Reader, func(), error) {
	// The decompressor takes less than a signature for a clean end.
	if _, err := input.Peek(4); err != nil {
		return nil, nil, io.ErrUnexpectedEOF
	}
	r, ok := zstdReaders.Get().(*zstd.Decoder)
	if !ok {
		var err error
		// With a concurrency of 1 it starts no goroutine, so the pool may drop it unclosed.
		r, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, nil, err
		}
	}
	return r, func() { zstdReaders.Put(r) }, r.Reset(input)
}
