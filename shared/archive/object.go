package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"syscall"

	"cloud.google.com/go/storage"
)

// Object is the whole of an object that Trawl did not write, and that may therefore be replaced.
type Object struct {
	// Its reader gives the bytes of one version, or fails.
	io.ReadCloser
	// Version differs from that of any other content under the same name.
	Version string
}

// URI implements [Archive].
func (g *GCS) URI(name string) string { return g.prefix + name }

// Open implements [Archive].
func (g *GCS) Open(ctx context.Context, name string) (Object, error) {
	if err := checkName(name); err != nil {
		return Object{}, err
	}
	reader, err := g.bucket.Object(name).NewReader(ctx)
	if errors.Is(err, storage.ErrObjectNotExist) {
		err = ErrNotFound
	}
	if err != nil {
		return Object{}, fmt.Errorf("%s: %w", g.URI(name), err)
	}
	return Object{reader, strconv.FormatInt(reader.Attrs.Generation, 10)}, nil
}

// URI implements [Archive].
func (f *Folder) URI(name string) string { return folderScheme + name }

// Open implements [Archive].
func (f *Folder) Open(ctx context.Context, name string) (Object, error) {
	if err := errors.Join(ctx.Err(), checkName(name)); err != nil {
		return Object{}, err
	}
	info, err := f.root.Stat(name)
	var file *os.File
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG), err == nil && !info.Mode().IsRegular():
		err = ErrNotFound
	case err == nil:
		file, err = f.root.Open(name)
	}
	if err != nil {
		return Object{}, fmt.Errorf("%s: %w", f.URI(name), err)
	}
	return Object{steadyFile{file, versionOf(info)}, versionOf(info)}, nil
}

func versionOf(info fs.FileInfo) string {
	return fmt.Sprintf("%d-%d", info.ModTime().UnixNano(), info.Size())
}

// steadyFile fails once its file has been written to.
type steadyFile struct {
	file    *os.File
	version string
}

func (s steadyFile) Read(p []byte) (int, error) {
	n, err := s.file.Read(p)
	if info, statErr := s.file.Stat(); statErr != nil {
		return 0, statErr
	} else if versionOf(info) != s.version {
		return 0, errors.New("the file changed while it was read")
	}
	return n, err
}

func (s steadyFile) Close() error { return s.file.Close() }
