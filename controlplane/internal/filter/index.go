package filter

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/frontier/records"
)

const (
	// blockSize records share a block. Fewer would cost a query more round trips, and more would cost it memory.
	blockSize = 8192
	// maxCell is the size of the largest cell that a block holds. A query reads the others from their records.
	maxCell = 512
	// maxKept is how many of a job's fields are kept, since some configs allow any name.
	maxKept = 100
	// packing changes with the meaning of a block's bytes.
	packing = 1
)

// Index keeps the values of the fields that queries have named.
type Index struct {
	db      *pgxpool.Pool
	records *records.Reader
	// blockSize is at most the constant.
	blockSize int64
	// batch is how many records a sorted export takes from each pass.
	batch int
}

// NewIndex returns the index in db.
func NewIndex(db *pgxpool.Pool) *Index {
	return &Index{db: db, records: records.NewReader(db), blockSize: blockSize, batch: 50_000}
}

// A column has a field's cell in each record of a block, after its length plus one. A zero stands for one that is too large.
type column []byte

func (c column) with(values cell) column {
	if len(values) > maxCell {
		return append(c, 0)
	}
	return append(binary.AppendUvarint(c, uint64(len(values)+1)), values...)
}

// next takes the first cell off the column, and reports whether it was held.
func (c *column) next() (cell, bool) {
	size, n := binary.Uvarint(*c)
	end := n + max(int(size)-1, 0)
	values := cell((*c)[n:end])
	*c = (*c)[end:]
	return values, size > 0
}

// columns returns those of fields in a block. It reads the records for any that is missing or out of date.
func (x *Index) columns(ctx context.Context, q *Query, fields []field, b block) ([]column, error) {
	names, columns := make([]string, len(fields)), make([]column, len(fields))
	for i, f := range fields {
		names[i] = f.String()
	}
	var (
		name  string
		cells []byte
	)
	stamp := fmt.Sprint(packing, b.size, b.merges)
	rows, _ := x.db.Query(ctx, `SELECT field, cells FROM field_blocks WHERE job = $1 AND block = $2 AND field = ANY($3) AND stamp = $4`,
		b.job, b.number, names, stamp)
	if _, err := pgx.ForEachRow(rows, []any{&name, &cells}, func() error { columns[slices.Index(names, name)] = cells; return nil }); err != nil {
		return nil, err
	}
	var (
		missing []int
		parts   records.Parts
	)
	for i, f := range fields {
		if columns[i] == nil {
			missing, parts = append(missing, i), parts|f.parts()
		}
	}
	if missing == nil {
		return columns, nil
	}
	seqs := make([]int64, b.size)
	for i := range seqs {
		seqs[i] = b.first + int64(i)
	}
	r, values := reading{writeLine: q.line}, cell{}
	err := x.records.EachPart(ctx, b.job, seqs, parts, nil, func(record *records.Keyed) {
		r.start(record)
		for _, i := range missing {
			values = r.cell(values, fields[i])
			columns[i] = columns[i].with(values)
		}
	})
	for _, i := range missing {
		if err == nil && (b.ended || !fields[i].moves()) {
			err = x.keep(ctx, b, names[i], stamp, columns[i])
		}
	}
	return columns, err
}

// keep stores a column, unless the job's records have expired or been deleted meanwhile.
func (x *Index) keep(ctx context.Context, b block, field, stamp string, cells []byte) error {
	_, err := x.db.Exec(ctx, `
		INSERT INTO field_blocks (job, block, field, stamp, cells)
		SELECT num, $2, $3, $4, $5 FROM jobs WHERE num = $1 AND NOT records_expired
			AND (SELECT count(*) FROM field_blocks WHERE job = $1 AND block = $2 AND field <> $3) < $6
		FOR KEY SHARE
		ON CONFLICT (job, block, field) DO UPDATE SET stamp = excluded.stamp, cells = excluded.cells`,
		b.job, b.number, field, stamp, cells, maxKept)
	return err
}
