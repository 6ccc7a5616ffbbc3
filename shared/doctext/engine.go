package doctext

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// engine is PDFium, compiled once. Each file gets an instance of its own, so none sees what another left.
type engine struct {
	once sync.Once
	// started is closed once pool or err is set.
	started chan struct{}
	pool    pdfium.Pool
	cache   wazero.CompilationCache
	err     error

	// mu is held while an instance is made, which takes next as its memory.
	mu   sync.Mutex
	next *memory
}

// start waits for the compilation, which goes on for the next caller if this one leaves.
func (e *engine) start(ctx context.Context) error {
	e.once.Do(func() {
		e.started = make(chan struct{})
		go func() {
			defer close(e.started)
			e.compile()
		}()
	})
	select {
	case <-e.started:
		return e.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *engine) compile() {
	defer debug.FreeOSMemory() // the compiler's garbage is larger than any file's share
	if folder, err := os.UserCacheDir(); err == nil {
		if e.cache, err = wazero.NewCompilationCacheWithDir(filepath.Join(folder, "trawl", "pdfium")); err == nil {
			if e.pool, err = e.newPool(e.cache); err == nil {
				return
			}
		}
	}
	// A cache that is missing, read-only, full or corrupt costs only time.
	var err error
	if e.pool, err = e.newPool(nil); err != nil {
		e.err = fmt.Errorf("start the PDF engine: %w", err)
	}
}

func (e *engine) newPool(cache wazero.CompilationCache) (pdfium.Pool, error) {
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return e.next })
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithMemoryAllocator(context.Background(), allocator),
		MaxTotal: -1,                   // the Reader's slots bound them
		FSConfig: wazero.NewFSConfig(), // the default mounts the whole disk
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCloseOnContextDone(true).
			WithCompilationCache(cache),
	})
}

func (e *engine) read(ctx context.Context, file *io.SectionReader) (Text, error) {
	mapped, err := unix.Mmap(-1, 0, MaxMemory, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return Text{}, fmt.Errorf("reserve memory for a PDF: %w", err)
	}
	defer func() { _ = unix.Munmap(mapped) }() // it fails only for what was never mapped
	memory := &memory{mapped: mapped}

	e.mu.Lock()
	e.next = memory
	instance, err := e.pool.GetInstanceWithContext(ctx)
	e.mu.Unlock()
	if err != nil {
		return Text{}, fmt.Errorf("start the PDF engine: %w", err)
	}
	killed := make(chan struct{})
	spare := context.AfterFunc(ctx, func() {
		defer close(killed)
		_ = instance.Kill()
	})
	text, err := readPDF(instance, file)
	if spare() {
		_ = instance.Close() // the instance is dropped even if PDFium has crashed
	} else {
		<-killed
		return Text{}, ctx.Err()
	}
	if memory.refused { // PDFium may have gone on without the part that did not fit
		return Text{}, errTooMuchMemory
	}
	return text, err
}

func (e *engine) close() error {
	e.once.Do(func() {})
	if e.started == nil {
		return nil
	}
	if <-e.started; e.err != nil {
		return nil
	}
	if e.cache != nil {
		defer e.cache.Close(context.Background())
	}
	return e.pool.Close()
}

// memory is an instance's address space. It lies outside Go's heap, so that growing copies nothing,
// and the system has it back as soon as the file is read.
type memory struct {
	mapped  []byte
	refused bool
}

func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(len(m.mapped)) {
		m.refused = true
		return nil
	}
	return m.mapped[:size]
}

// Free leaves the unmapping to read, since a killed instance may run a little longer.
func (*memory) Free() {}
