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
	if err = errors.Join(cmp.Or(err, ctx.Err()), file.Sync(), file.Close()); err == nil {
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
