package filter

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
)

// Scope is the records of a job or a website at one moment. It takes two bits for each of a website's.
type Scope struct {
	index  *Index
	blocks []block
	// website is nil for a job.
	website     *uuid.UUID
	includeGone bool
}

// block is a run of a job's records.
type block struct {
	jobState
	number      int32
	first, size int64
	// latest is nil if all of them are in the scope.
	latest *latestBlock
}

// jobState is what tells whether a job's blocks are up to date.
type jobState struct {
	job        int32
	lastRecord int64
	ended      bool
	// merges counts the retries that may have replaced some of its records.
	merges int64
}

// latestBlock marks the records of a block that are a website's latest, and those of them that are gone.
type latestBlock struct {
	Job, Number  int32
	Latest, Gone bitmap
}

type bitmap [blockSize / 64]uint64

func (b *bitmap) set(i int64)      { b[i/64] |= 1 << (i % 64) }
func (b *bitmap) has(i int64) bool { return b[i/64]&(1<<(i%64)) != 0 }

// OfJob returns the scope of a job's records up to a seq.
func (x *Index) OfJob(ctx context.Context, job int32, upTo int64) (*Scope, error) {
	states, err := x.jobStates(ctx, []int32{job})
	state, ok := states[job]
	if err != nil || !ok {
		return nil, cmp.Or(err, records.ErrDeleted)
	}
	s := &Scope{index: x}
	state.lastRecord = upTo
	for number := int32(0); int64(number)*x.blockSize < upTo; number++ {
		s.blocks = append(s.blocks, x.block(state, number, nil))
	}
	return s, nil
}

// OfWebsite returns the scope of the latest record of each of a website's pages and items.
func (x *Index) OfWebsite(ctx context.Context, of records.WebsiteRows) (*Scope, error) {
	latest, err := x.latestBlocks(ctx, of.Website)
	if err != nil {
		return nil, err
	}
	var jobs []int32
	for i := range latest {
		jobs = append(jobs, latest[i].Job)
	}
	states, err := x.jobStates(ctx, jobs)
	s := &Scope{index: x, website: &of.Website, includeGone: of.IncludeGone}
	for i := range latest {
		if state, ok := states[latest[i].Job]; ok && (of.IncludeGone || latest[i].Latest != latest[i].Gone) {
			s.blocks = append(s.blocks, x.block(state, latest[i].Number, &latest[i]))
		}
	}
	return s, err
}

func (x *Index) block(state jobState, number int32, latest *latestBlock) block {
	before := int64(number) * x.blockSize
	return block{jobState: state, number: number, first: before + 1, size: min(x.blockSize, state.lastRecord-before), latest: latest}
}

// jobStates leaves out the jobs whose records have expired.
func (x *Index) jobStates(ctx context.Context, jobs []int32) (map[int32]jobState, error) {
	var s jobState
	states := map[int32]jobState{}
	rows, _ := x.db.Query(ctx, `
		SELECT num, last_record, completed_at IS NOT NULL, (SELECT count(completed_at) FROM jobs WHERE family = j.family AND mode = $2)
		FROM jobs j WHERE num = ANY($1) AND NOT records_expired`, jobs, config.ModeRetry)
	_, err := pgx.ForEachRow(rows, []any{&s.job, &s.lastRecord, &s.ended, &s.merges}, func() error { states[s.job] = s; return nil })
	return states, err
}

// latestBlocks relies on this: a transaction that changes which records are a website's latest also writes
// the row of one of its jobs. Only expiry does not, and jobStates allows for that.
func (x *Index) latestBlocks(ctx context.Context, website uuid.UUID) ([]latestBlock, error) {
	var (
		stamp  string
		packed []byte
	)
	err := x.db.QueryRow(ctx, `
		SELECT now.stamp, (SELECT blocks FROM latest_blocks WHERE website = $1 AND stamp = now.stamp) FROM (
			SELECT md5(concat($2::integer, ' ', string_agg(concat(num, ':', xmin), ' ' ORDER BY num))) AS stamp FROM jobs WHERE website_id = $1) now`,
		website, packing).Scan(&stamp, &packed)
	if err != nil {
		return nil, err
	} else if packed != nil {
		latest := make([]latestBlock, len(packed)/binary.Size(latestBlock{}))
		_, err := binary.Decode(packed, binary.LittleEndian, latest)
		return latest, err
	}
	found := map[int64]*latestBlock{}
	err = x.records.EachLatestPlace(ctx, website, func(at records.Place, gone bool) {
		number, i := (at.Seq-1)/x.blockSize, (at.Seq-1)%x.blockSize
		id := int64(at.Job)<<32 | number
		if found[id] == nil {
			found[id] = &latestBlock{Job: at.Job, Number: int32(number)}
		}
		if found[id].Latest.set(i); gone {
			found[id].Gone.set(i)
		}
	})
	var latest []latestBlock
	for _, id := range slices.Sorted(maps.Keys(found)) {
		latest = append(latest, *found[id])
	}
	packed, packErr := binary.Append([]byte{}, binary.LittleEndian, latest)
	if err = errors.Join(err, packErr); err != nil {
		return nil, err
	}
	_, err = x.db.Exec(ctx, `
		INSERT INTO latest_blocks (website, stamp, blocks) SELECT id, $2, $3 FROM websites WHERE id = $1 AND status <> 'deleted'
		ON CONFLICT (website) DO UPDATE SET stamp = excluded.stamp, blocks = excluded.blocks`, website, stamp, packed)
	return latest, err
}

// goneFrom is the website whose gone pages are in the scope, or nil.
func (s *Scope) goneFrom() *uuid.UUID {
	if s.includeGone {
		return s.website
	}
	return nil
}
