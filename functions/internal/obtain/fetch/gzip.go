package fetch

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

func openGzip(input *bufio.Reader) (io.Reader, func(), error) {
	if ok, err := startsGzip(input); !ok {
		// Proxies decode a body and leave its label on.
		return input, nil, err
	}
	members, ok := gzipReaders.Get().(*gzipMembers)
	if !ok {
		members = &gzipMembers{data: flate.NewReader(input)}
	}
	members.input = input
	return members, func() { gzipReaders.Put(members) }, members.next()
}

// startsGzip also accepts a signature that is cut short, so that the cut gets reported.
func startsGzip(input *bufio.Reader) (bool, error) {
	const signature = "\x1f\x8b"
	head, err := input.Peek(len(signature))
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	return len(head) > 0 && strings.HasPrefix(signature, string(head)), nil
}

// gzipMembers reads one member after another, and ignores what follows the last. Like a browser, it
// does without the trailer of data that has ended.
type gzipMembers struct {
	input *bufio.Reader
	// header reads only headers, since it gives one error for cut data and for a cut trailer.
	header    gzip.Reader
	data      io.Reader
	sum, size uint32
}

func (g *gzipMembers) next() error {
	g.sum, g.size = 0, 0
	if err := g.header.Reset(g.input); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	return g.data.(flate.Resetter).Reset(g.input, nil)
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		n, err := g.data.Read(p)
		g.sum = crc32.Update(g.sum, crc32.IEEETable, p[:n])
		g.size += uint32(n) //nolint:gosec // The format counts modulo 2^32.
		if errors.Is(err, io.EOF) {
			err = g.endMember()
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
}

// endMember checks as much of the trailer as there is. It returns io.EOF unless a member follows.
func (g *gzipMembers) endMember() error {
	want := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, g.sum), g.size)
	trailer, err := g.input.Peek(len(want))
	if !bytes.HasPrefix(want, trailer) {
		return gzip.ErrChecksum
	}
	if err != nil {
		return err
	}
	_, _ = g.input.Discard(len(trailer)) // These bytes are buffered.
	switch more, err := startsGzip(g.input); {
	case more:
		return g.next()
	case err != nil:
		return err
	}
	return io.EOF
}
