// Package archive stores raw responses and documents as immutable objects, in a folder or in Google Cloud Storage.
//
// An object is either whole or absent, and is durable once Put has returned.
package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// ErrNotFound means that a URI names no object of this archive.
var ErrNotFound = errors.New("not in the archive")

// Archive is safe for concurrent use.
type Archive interface {
	// Put stores data under a relative, slash-separated name such as
	// "tenant/website/job/random.warc.gz", and returns the URI to read it by. It may be repeated
	// with the same data.
	Put(ctx context.Context, name string, data []byte) (uri string, err error)

	// PutStream stores what r yields under a name that is not yet in use, holding little of it in
	// memory. If r fails or ctx ends, nothing is stored, and the error wraps theirs.
	PutStream(ctx context.Context, name string, r io.Reader) (uri string, err error)

	// List calls each with the name of every object under a folder such as "tenant/website".
	List(ctx context.Context, prefix string, each func(name string) error) error

	// Delete deletes one object. It is no error that there is none.
	Delete(ctx context.Context, name string) error

	// DeletePrefix deletes every object under a folder such as "tenant/website", with or without a
	// last slash. It is no error that there are none.
	DeletePrefix(ctx context.Context, prefix string) error

	// ReadRange opens exactly length bytes of an object, from offset. A range that passes the
	// object's end is an error, never a short read.
	ReadRange(ctx context.Context, uri string, offset, length int64) (io.ReadCloser, error)

	// Open opens the object with the given name, to be read from start to end.
	Open(ctx context.Context, name string) (Object, error)

	// URI returns what Put would for name.
	URI(name string) string

	// Check reports whether the archive can be used now.
	Check(ctx context.Context) error

	// Close releases the archive's resources.
	Close() error
}

func checkName(name string) error {
	if !fs.ValidPath(name) || name == "." {
		return fmt.Errorf(`archive name %q: it must be a relative path with no empty, "." or ".." part`, name)
	}
	return nil
}

// checkRange reports whether the range lies inside an object of the given size.
func checkRange(offset, length, size int64) error {
	if offset < 0 || length < 0 {
		return fmt.Errorf("offset %d and length %d must not be negative", offset, length)
	}
	if length > size-offset {
		return fmt.Errorf("%d bytes from offset %d pass its end at %d: %w", length, offset, size, io.ErrUnexpectedEOF)
	}
	return nil
}

// Object is the whole of an object that Trawl did not write, and that may therefore be replaced.
type Object struct {
	// Its reader gives the bytes of one version, or fails.
	io.ReadCloser
	// Version differs from that of any other content under the same name.
	Version string
}
