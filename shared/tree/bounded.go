package tree

// The standard has a parser copy every unclosed <b> or <font> into each later paragraph, so a small
// page can make a tree that no memory holds. The parser has no limit for that, and shows nothing of its tree
// until its input ends. So the input is ended early once much has been allocated, and the tree is then weighed.

import (
	"bytes"
	"fmt"
	"io"
	"runtime/metrics"
	"unsafe"

	"golang.org/x/net/html"
)

const (
	// maxTreeBytes is well above what a page within the limits on size and elements needs.
	maxTreeBytes = 384 << 20
	// meterStep is how many bytes are parsed between two looks at the memory.
	meterStep = 512
)

func parseWithin(text []byte, scripted bool, limit uint64) (*html.Node, error) {
	// The meter counts for the whole process, so a cut may be others' doing. Only the tree's own weight refuses it.
	for allowance := limit + limit/2; ; allowance *= 2 {
		source := &meter{text: bytes.NewReader(text), allowance: allowance}
		root, err := html.ParseWithOptions(source, html.ParseOptionEnableScripting(scripted))
		if err != nil || !source.cut {
			return root, err
		} else if weight(root) > limit {
			return nil, fmt.Errorf("its elements would take more than %d MiB of memory", limit>>20)
		}
	}
}

// meter gives a text until the process has allocated more than allowance, counted from the second step.
type meter struct {
	text             *bytes.Reader
	allowance, start uint64
	cut              bool
	sample           [1]metrics.Sample
}

func (m *meter) Read(p []byte) (int, error) {
	if left := m.text.Len(); left > 0 && int64(left) < m.text.Size() {
		m.sample[0].Name = "/gc/heap/allocs:bytes"
		metrics.Read(m.sample[:])
		now := m.sample[0].Value.Uint64()
		if m.start == 0 {
			m.start = now
		}
		if m.cut = now-m.start > m.allowance; m.cut {
			return 0, io.EOF
		}
	}
	return m.text.Read(p[:min(len(p), meterStep)])
}

// weight leaves out the strings, which copies share.
func weight(root *html.Node) (size uint64) {
	for n := range root.Descendants() {
		size += uint64(unsafe.Sizeof(*n)) + uint64(len(n.Attr))*uint64(unsafe.Sizeof(html.Attribute{}))
	}
	return size
}
