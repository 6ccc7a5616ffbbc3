package source

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/urllist"
)

// sampleRows is how many rows are looked at to tell the URL column.
const sampleRows = 20

// identifier is what MySQL can hold as a name. It is quote that keeps one from being read as SQL.
var identifier = regexp.MustCompile(`^[\x{20}-\x{FFFF}]{1,64}$`)

// pinTable settles the URL column, so that rows which change cannot make a later reader choose another.
func (r *Reader) pinTable(ctx context.Context, tenant uuid.UUID, source *config.Source) error {
	if err := checkNames(source); err != nil {
		return err
	}
	db, err := r.connect(ctx, tenant, source.Connection)
	if err != nil {
		return err
	}
	defer db.Close()
	columns, rows, err := readAll(ctx, db, fmt.Sprintf("SELECT * FROM %s LIMIT %d", from(source), sampleRows))
	if err != nil {
		return explain(err, source)
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name()
	}
	url, err := urllist.ChooseColumn(names, rows, source.Column)
	if err != nil {
		return fault.At(columnPath, "%v", err)
	} else if url < 0 {
		return fault.At(columnPath, "no column of the table %q seems to hold URLs; name one of %q", source.Table, names)
	}
	source.Column = names[url]
	return nil
}

func checkNames(source *config.Source) error {
	var faults fault.List
	if !identifier.MatchString(source.Connection) {
		faults.Add(connectionPath, "give the name of a connection that the operator has set as %s<NAME>", variablePrefix)
	}
	if !identifier.MatchString(source.Table) {
		faults.Add(tablePath, "give the name of a table, of at most 64 characters")
	}
	if source.Partition != "" && !identifier.MatchString(source.Partition) {
		faults.Add(partitionPath, "give the name of a partition, of at most 64 characters")
	}
	return faults.Err()
}

func (r *Reader) resumeTable(ctx context.Context, tenant uuid.UUID, source *config.Source, at cursor) (list, error) {
	db, err := r.connect(ctx, tenant, source.Connection)
	if faults, ok := errors.AsType[fault.List](err); ok {
		// The job had its connection, so this process may only have been started without it.
		return nil, &OutageError{text: faults[0].Message}
	} else if err != nil {
		return nil, err
	}
	k, err := findKey(ctx, db, source.Table)
	if err != nil {
		return nil, errors.Join(explain(err, source), db.Close())
	}
	t := openTable(ctx, db, source, k)
	if err := t.seek(at); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}
