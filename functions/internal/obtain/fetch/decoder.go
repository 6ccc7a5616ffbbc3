package fetch

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"sync"
)

const (
	// maxCodings bounds the decompressors, and so the windows, that one response can claim.
	maxCodings = 4
	// inputSlack is more than any decompressor reads ahead of its output.
	inputSlack = 1 << 20
)

var (
	errTooManyCodings = errors.New("too many codings")
	errPadded         = errors.New("input far exceeds output")
)

var inputBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 16<<10) }}

// decoder undoes a body's content codings. It touches the source only when it is first read.
type decoder struct {
	source  io.Reader
	pending []coding // in the order that the server applied them
	layers  []*layer
	// maxInput bounds what each layer may consume. Without it, a body of empty blocks, itself
	// compressed, would burn CPU and never reach the limit on decoded bytes.
	maxInput int
}

// layer is one coding being undone.
type layer struct {
	from     io.Reader
	consumed int
	maxInput *int
	input    *bufio.Reader
	release  func()
}

func (d *decoder) encoded() bool {
	return len(d.pending)+len(d.layers) > 0
}

// read decodes into p, for a caller who wants at most total bytes of the whole body.
func (d *decoder) read(p []byte, total int) (int, error) {
	d.maxInput = 2*total + inputSlack
	if err := d.open(); err != nil {
		return 0, err
	}
	return d.source.Read(p)
}

func (d *decoder) open() error {
	if len(d.pending) > maxCodings {
		return errTooManyCodings
	}
	for _, undo := range slices.Backward(d.pending) {
		l := &layer{from: d.source, maxInput: &d.maxInput, input: inputBuffers.Get().(*bufio.Reader)}
		l.input.Reset(l)
		d.layers = append(d.layers, l)
		// An empty body is empty in every coding: this error is then io.EOF.
		_, err := l.input.Peek(1)
		if err != nil {
			return err
		}
		if d.source, l.release, err = undo(l.input); err != nil {
			return err
		}
	}
	d.pending = nil
	return nil
}

// release returns the layers' parts to their pools. The decoder must not be read afterwards.
func (d *decoder) release() {
	for _, l := range d.layers {
		if l.release != nil {
			l.release()
		}
		l.input.Reset(nil)
		inputBuffers.Put(l.input)
	}
	d.layers = nil
}

func (l *layer) Read(p []byte) (int, error) {
	if l.consumed > *l.maxInput {
		return 0, errPadded
	}
	n, err := l.from.Read(p)
	l.consumed += n
	return n, err
}
