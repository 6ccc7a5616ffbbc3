package filter

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/trawl/trawl/frontier/records"
)

// recordBatch is how many whole records are asked for at once.
const recordBatch = 256

// scan calls match with each record of a block that the query selects, in no order. The row has a cell for
// each of fields, which start with the query's own, and lasts only as long as the call.
func (s *Scope) scan(ctx context.Context, q *Query, fields []field, b block, columns []column, match func(seq int64, row []cell)) error {
	var (
		row, held = make([]cell, len(fields)), make([]bool, len(fields))
		tellsGone = slices.ContainsFunc(fields, field.tellsGone)
		undecided []int64
	)
	for i := range b.size {
		whole := true
		for f := range columns {
			row[f], held[f] = columns[f].next()
			whole = whole && held[f]
		}
		gone := b.latest != nil && b.latest.Gone.has(i)
		switch {
		case b.latest != nil && !b.latest.Latest.has(i), gone && !s.includeGone:
		case gone && tellsGone, !whole && q.mayMatch(row, held):
			undecided = append(undecided, b.first+i)
		case whole && q.matches(row):
			match(b.first+i, row)
		}
	}
	var parts records.Parts
	for _, f := range fields {
		parts |= f.parts()
	}
	r, row := reading{writeLine: q.line}, make([]cell, len(fields))
	return s.index.records.EachPart(ctx, b.job, undecided, parts, s.goneFrom(), func(record *records.Keyed) {
		r.start(record)
		for i, f := range fields {
			row[i] = r.cell(row[i], f)
		}
		if q.matches(row) {
			match(record.Seq, row)
		}
	})
}

// mayMatch is matches for the cells that are held.
func (q *Query) mayMatch(row []cell, held []bool) bool {
	for i := range q.conditions {
		if c := &q.conditions[i]; held[c.field] && !c.holds(row[c.field]) {
			return false
		}
	}
	return true
}

// Top returns the first records that a query selects after a hit, which may be zero, and counts all that it selects.
// Ties go by the order of a job's records. A website's go by their keys, so that a new run does not move them.
func (s *Scope) Top(ctx context.Context, q *Query, after Hit, limit int) (hits []Hit, total int64, err error) {
	fields, blocks := slices.Clone(q.fields), slices.Clone(s.blocks)
	if s.website != nil {
		fields = append(fields, field{key: true})
	}
	// Many fields rise with time. Meeting the leaders first saves replacing them over and over.
	if q.IsSorted() && q.order[0].descending {
		slices.Reverse(blocks)
	}
	var rank []byte
	first := leaders{limit: limit}
	err = s.eachBlock(ctx, q, fields, blocks, func(b block, columns []column) error {
		return s.scan(ctx, q, fields, b, columns, func(seq int64, row []cell) {
			total, rank = total+1, rank[:0]
			for _, o := range q.order {
				rank = o.appendRank(rank, row[o.field])
			}
			if s.website != nil {
				rank = append(rank, row[len(row)-1]...)
			} else {
				rank = binary.BigEndian.AppendUint64(rank, uint64(seq))
			}
			if bytes.Compare(rank, after.rank) > 0 {
				first.offer(records.Place{Job: b.job, Seq: seq}, rank)
			}
		})
	})
	return first.sorted(), total, err
}

// eachBlock calls each with the columns of one block while it reads those of the next.
func (s *Scope) eachBlock(ctx context.Context, q *Query, fields []field, blocks []block, each func(block, []column) error) error {
	group, ctx := errgroup.WithContext(ctx)
	read := make(chan []column, 2)
	group.Go(func() error {
		defer close(read)
		for _, b := range blocks {
			columns, err := s.index.columns(ctx, q, fields, b)
			if err != nil {
				return err
			}
			select {
			case read <- columns:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		i := 0
		for columns := range read {
			if err := each(blocks[i], columns); err != nil {
				return err
			}
			i++
		}
		return nil
	})
	return group.Wait()
}

// Next returns the first of a job's records that a query selects after a seq, in the order that they were stored.
func (s *Scope) Next(ctx context.Context, q *Query, after int64, limit int) (hits []Hit, err error) {
	for _, b := range s.blocks {
		seqs, err := s.selected(ctx, q, b, after)
		if err != nil {
			return nil, err
		}
		if hits = append(hits, hitsAt(b.job, seqs)...); len(hits) >= limit {
			return hits[:limit], nil
		}
	}
	return hits, nil
}

// selected returns the rising seqs, after one, that a query selects in a block.
func (s *Scope) selected(ctx context.Context, q *Query, b block, after int64) (seqs []int64, err error) {
	if b.first+b.size-1 <= after {
		return nil, nil
	}
	columns, err := s.index.columns(ctx, q, q.fields, b)
	if err != nil {
		return nil, err
	}
	err = s.scan(ctx, q, q.fields, b, columns, func(seq int64, _ []cell) {
		if seq > after {
			seqs = append(seqs, seq)
		}
	})
	slices.Sort(seqs)
	return seqs, err
}

func hitsAt(job int32, seqs []int64) []Hit {
	hits := make([]Hit, len(seqs))
	for i, seq := range seqs {
		hits[i].Place = records.Place{Job: job, Seq: seq}
	}
	return hits
}

// Records returns the records of hits: all of them, or only the first if their text is large.
func (s *Scope) Records(ctx context.Context, hits []Hit) ([]records.Record, error) {
	places := make([]records.Place, len(hits))
	for i, hit := range hits {
		places[i] = hit.Place
	}
	return s.index.records.At(ctx, places, s.goneFrom())
}

// EachOf calls each with the record of every hit.
func (s *Scope) EachOf(ctx context.Context, hits []Hit, each func(records.Record) error) error {
	for len(hits) > 0 {
		batch, err := s.Records(ctx, hits[:min(len(hits), recordBatch)])
		if err != nil {
			return err
		}
		for _, record := range batch {
			if err := each(record); err != nil {
				return err
			}
		}
		hits = hits[len(batch):]
	}
	return nil
}

// Each calls each with every record that a query selects, in its order. With none they come as they were
// stored, and a job's may start after a seq.
func (s *Scope) Each(ctx context.Context, q *Query, after int64, each func(records.Record) error) error {
	if q.IsSorted() {
		return s.eachSorted(ctx, q, each)
	}
	for _, b := range s.blocks {
		seqs, err := s.selected(ctx, q, b, after)
		if err == nil {
			err = s.EachOf(ctx, hitsAt(b.job, seqs), each)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Scope) eachSorted(ctx context.Context, q *Query, each func(records.Record) error) error {
	for after := (Hit{}); ; {
		hits, _, err := s.Top(ctx, q, after, s.index.batch)
		if err == nil {
			err = s.EachOf(ctx, hits, each)
		}
		if err != nil || len(hits) < s.index.batch {
			return err
		}
		after = hits[len(hits)-1]
	}
}

// EachMetadata calls each, which must be quick, with the metadata of every record that a query selects.
func (s *Scope) EachMetadata(ctx context.Context, q *Query, each func(string)) error {
	for _, b := range s.blocks {
		seqs, err := s.selected(ctx, q, b, 0)
		if err == nil {
			err = s.index.records.EachPart(ctx, b.job, seqs, records.PartMetadata, nil, func(r *records.Keyed) { each(r.Metadata) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
