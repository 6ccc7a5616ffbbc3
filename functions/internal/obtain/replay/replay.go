// Package replay reads a response back from the archive, within the memory budget.
package replay

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/budget"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/warc"
)

// ErrGone says that the archive lacks a response, or holds it damaged. Any other error may pass.
var ErrGone = errors.New("the archive no longer holds the response")

// sizeField is the end of a gzip member, which gives its decoded size.
const sizeField = 4

// Read returns the response that stored points at, and leaves its body counted in hold.
func Read(ctx context.Context, from archive.Archive, stored frontier.Response, hold *budget.Hold) (warc.Response, error) {
	if stored.RawLength < sizeField {
		return warc.Response{}, ErrGone
	}
	if err := hold.Reserve(ctx, stored.RawLength); err != nil {
		return warc.Response{}, err
	}
	record, err := from.ReadRange(ctx, stored.StorageURI, stored.RawOffset, stored.RawLength)
	if errors.Is(err, archive.ErrNotFound) || errors.Is(err, io.ErrUnexpectedEOF) {
		return warc.Response{}, ErrGone
	} else if err != nil {
		return warc.Response{}, fmt.Errorf("read from the archive: %w", err)
	}
	defer record.Close()
	packed := make([]byte, stored.RawLength)
	if _, err := io.ReadFull(record, packed); err != nil {
		return warc.Response{}, fmt.Errorf("read from the archive: %w", err)
	}
	if err := hold.Reserve(ctx, int64(binary.LittleEndian.Uint32(packed[len(packed)-sizeField:]))); err != nil {
		return warc.Response{}, err
	}
	response, err := warc.Decode(bytes.NewReader(packed))
	if err != nil {
		return warc.Response{}, fmt.Errorf("%w: %w", ErrGone, err)
	}
	return response, nil
}
