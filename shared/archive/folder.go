package archive

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
)

// folderScheme starts a URI that is relative to the folder, so that the folder can be moved.
const folderScheme = "archive://"

// Folder is an [Archive] on a local disk that only its owner can read. No name, URI or symbolic link
// leads out of it.
type Folder struct {
	root *os.Root
}

// NewFolder opens the archive in dir, creating dir if need be.
func NewFolder(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("open the archive: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("open the archive: %w", err)
	}
	return &Folder{root: root}, nil
}

// Put implements [Archive].
func (f *Folder) Put(ctx context.Context, name string, data []byte) (string, error) {
	return f.PutStream(ctx, name, bytes.NewReader(data))
}

// PutStream implements [Archive].
func (f *Folder) PutStream(ctx context.Context, name string, r io.Reader) (string, error) {
	if err := errors.Join(ctx.Err(), checkName(name)); err != nil {
		return "", err
	}
	if err := f.write(ctx, name, r); err != nil {
		return "", fmt.Errorf("write to the archive in %s: %w", f.root.Name(), err)
	}
	return folderScheme + name, nil
}

func (f *Folder) write(ctx context.Context, name string, r io.Reader) error {
	dir := path.Dir(name)
	if err := f.makeDir(dir); err != nil {
		return err
	}
	draft := path.Join(dir, ".draft-"+rand.Text())
	file, err := f.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, r)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = f.root.Rename(draft, name)
	}
	if err != nil {
		_ = f.root.Remove(draft)
		return err
	}
	return f.sync(dir)
}

// makeDir creates dir and its missing parents durably: a folder is recorded in its parent.
func (f *Folder) makeDir(dir string) error {
	if _, err := f.root.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == "." {
		return err
	}
	parent := path.Dir(dir)
	if err := f.makeDir(parent); err != nil {
		return err
	}
	if err := f.root.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return f.sync(parent)
}

func (f *Folder) sync(dir string) error {
	file, err := f.root.Open(dir)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

// DeletePrefix implements [Archive].
func (f *Folder) DeletePrefix(ctx context.Context, prefix string) error {
	dir := strings.TrimSuffix(prefix, "/")
	if err := errors.Join(ctx.Err(), checkName(dir)); err != nil {
		return err
	}
	if err := f.root.RemoveAll(dir); err != nil {
		return fmt.Errorf("delete from the archive in %s: %w", f.root.Name(), err)
	}
	return nil
}

// ReadRange implements [Archive].
func (f *Folder) ReadRange(ctx context.Context, uri string, offset, length int64) (io.ReadCloser, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	name, ok := strings.CutPrefix(uri, folderScheme)
	if !ok || checkName(name) != nil {
		return nil, fmt.Errorf("%s: %w, which is the folder %s", uri, ErrNotFound, f.root.Name())
	}
	file, err := f.root.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNotFound
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", uri, err)
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = ErrNotFound
	default:
		err = checkRange(offset, length, info.Size())
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", uri, err)
	}
	return struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(file, offset, length), file}, nil
}

// Check implements [Archive].
func (f *Folder) Check(context.Context) error {
	if _, err := os.Stat(f.root.Name()); err != nil {
		return fmt.Errorf("the archive's folder: %w", err)
	}
	return nil
}

// Close implements [Archive].
func (f *Folder) Close() error { return f.root.Close() }

// List implements [Archive].
func (f *Folder) List(ctx context.Context, prefix string, each func(name string) error) error {
	dir := strings.TrimSuffix(prefix, "/")
	if err := checkName(dir); err != nil {
		return err
	}
	return fs.WalkDir(f.root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil, errors.Is(err, fs.ErrNotExist):
			return ctx.Err()
		case err != nil:
			return fmt.Errorf("list the archive in %s: %w", f.root.Name(), err)
		case name == dir || !entry.Type().IsRegular():
			return nil
		}
		return each(name)
	})
}

// Delete implements [Archive].
func (f *Folder) Delete(ctx context.Context, name string) error {
	if err := errors.Join(ctx.Err(), checkName(name)); err != nil {
		return err
	}
	if err := f.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("delete from the archive in %s: %w", f.root.Name(), err)
	}
	return nil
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
