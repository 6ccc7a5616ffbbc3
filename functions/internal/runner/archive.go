package runner

// A group's responses go into one object, less those whose bodies the archive already holds.

import (
	"context"
	"crypto/sha256"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/warc"
)

const (
	// findWithin bounds the search for a group's stored bodies. Those not found by then are stored again.
	findWithin = 10 * time.Second
	// readsAtOnce is how many objects a group reads at a time.
	readsAtOnce = 8
)

// original is a record whose body later responses may share.
type original struct {
	head warc.Head
	// uri is empty for a record of the object that is being made.
	uri            string
	offset, length int64
}

func (o *original) locate(response *frontier.Response) {
	response.StorageURI, response.RawOffset, response.RawLength = o.uri, o.offset, o.length
}

func (r *run) archiveGroup(ctx context.Context, g *group) error {
	pages := slices.DeleteFunc(slices.Clone(g.done), func(done finished) bool { return done.raw == nil })
	if len(pages) == 0 {
		return nil
	}
	var (
		originals = r.storedOriginals(ctx, pages)
		packed    [][]byte
		size      int64
	)
	for _, page := range pages {
		page.Response.Digest = page.raw.Digest
		if o := originals[page.raw.Digest]; o != nil {
			if revisit, err := page.raw.RevisitOf(o.head); err == nil {
				page.Response.Revisit = revisit
				o.locate(page.Response)
				continue
			}
		}
		o := &original{head: page.raw.Head, offset: size, length: int64(len(page.raw.Packed))}
		o.locate(page.Response)
		originals[page.raw.Digest], packed, size = o, append(packed, page.raw.Packed), size+o.length
	}
	if len(packed) == 0 {
		return nil
	}

	name, object := ObjectName(r.batch.Plan)+".warc.gz", slices.Concat(packed...)
	pages = slices.DeleteFunc(pages, func(page finished) bool { return page.Response.StorageURI != "" })
	return persist(ctx, func(ctx context.Context) error {
		uri, err := r.archive.Put(ctx, name, object)
		for _, page := range pages {
			page.Response.StorageURI = uri
		}
		return err
	})
}

// storedOriginals returns, by digest, the records of the job's history that hold the pages' bodies and have
// just been read whole. A fault costs only space, and a body that was lost or damaged is stored anew.
func (r *run) storedOriginals(ctx context.Context, pages []finished) map[[sha256.Size]byte]*original {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), findWithin)
	defer cancel()
	digests := make([][sha256.Size]byte, len(pages))
	for i, page := range pages {
		digests[i] = page.raw.Digest
	}
	stored, err := r.frontier.StoredBodies(ctx, r.batch.Plan, digests)
	if err != nil {
		r.log.DebugContext(ctx, "could not look for stored bodies", "job_id", r.batch.Plan.JobID, "error", err)
	}

	byObject := map[string][]records.StoredBody{}
	for _, body := range stored {
		byObject[body.StorageURI] = append(byObject[body.StorageURI], body)
	}
	found := make([]*original, len(pages))
	var reads errgroup.Group
	reads.SetLimit(readsAtOnce)
	for _, bodies := range byObject {
		reads.Go(func() error { return r.readOriginals(ctx, bodies, found) })
	}
	if err := reads.Wait(); err != nil {
		r.log.WarnContext(ctx, "could not read a stored body, which is stored again", "job_id", r.batch.Plan.JobID, "error", err)
	}

	originals := make(map[[sha256.Size]byte]*original, len(pages))
	for _, o := range found {
		if o != nil {
			originals[o.head.Digest] = o
		}
	}
	return originals
}

// readOriginals verifies records of one object, which are in its order, and enters each in found. It
// makes one request, since a bucket charges by the request.
func (r *run) readOriginals(ctx context.Context, bodies []records.StoredBody, found []*original) error {
	first, last := bodies[0], bodies[len(bodies)-1]
	span, err := r.archive.ReadRange(ctx, first.StorageURI, first.RawOffset, last.RawOffset+last.RawLength-first.RawOffset)
	if err != nil {
		return err
	}
	defer span.Close()
	at := first.RawOffset
	for i, body := range bodies {
		if i > 0 && body.RawOffset == bodies[i-1].RawOffset { // several pages have it
			continue
		}
		if _, err := io.CopyN(io.Discard, span, body.RawOffset-at); err != nil {
			return err
		}
		record := &io.LimitedReader{R: span, N: body.RawLength}
		head, err := warc.Verify(record)
		if err != nil {
			return err
		}
		found[body.Wanted] = &original{head, body.StorageURI, body.RawOffset, body.RawLength}
		at = body.RawOffset + body.RawLength - record.N
	}
	return nil
}
