package output

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/pgtable"
)

// Table is a Postgres table. It takes its rows in one go, by [Table.Fill], and nothing that it says has its address.
type Table struct {
	table   *pgtable.Table
	name    string
	console *terminal.Console
}

var addressLike = regexp.MustCompile(`^(\w[\w+.:-]*://|(?i:postgres(ql)?):)`)

// IsAddress reports whether the value of -o is a URL. It may hold a password, and so is never shown or made a file's name.
func IsAddress(path string) bool { return addressLike.MatchString(path) }

// OpenTable connects once, to find out whether the table can be written.
func OpenTable(ctx context.Context, address, name string, console *terminal.Console) (*Table, error) {
	switch {
	case !pgtable.IsAddress(address):
		return nil, exit.Usagef("--output: name a file, a folder, or a database as postgres://USER@HOST/DATABASE")
	case name == "":
		return nil, exit.Usagef("--table: name the table that -o postgres://… is to keep")
	}
	database, err := pgtable.OwnAddress(address)
	if err != nil {
		return nil, exit.Usagef("--output: %w", err)
	}
	t := &Table{name: name, console: console}
	if t.table, err = pgtable.New(database, name); err != nil {
		return nil, exit.Usagef("--table: %w", err)
	}
	return t, t.check(ctx, nil)
}

// CheckOwner refuses a table that has other rows than those of a website, or for "" those of crawls with none.
func (t *Table) CheckOwner(ctx context.Context, website string) error { return t.check(ctx, &website) }

func (t *Table) check(ctx context.Context, website *string) error {
	err := t.table.Check(ctx, website)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return exit.Usagef("--output: %w", err)
	}
	return nil
}

// Fill makes the table equal to the keyed export that download writes.
func (t *Table) Fill(ctx context.Context, download func(context.Context, io.Writer) error) error {
	result, err := t.table.Write(ctx, download)
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("cannot write %s: %w", t.Path(), err)
	case result.Unfit > 0:
		t.console.Printf("Warning: in %s, %d of %d rows have a value in _unfit, since no column can hold it.", t.Path(), result.Unfit, result.Rows)
	}
	return nil
}

// Path implements [Records].
func (t *Table) Path() string { return "the table " + t.name }

// Write drops the records of a job that is under way, since Fill will have them all.
func (*Table) Write(lines []byte) (int, error) { return len(lines), nil }

// Overwrites implements [Records].
func (*Table) Overwrites(*os.File) bool { return false }

// Keep implements [Records]. No row is ever dropped.
func (*Table) Keep() bool { return true }

// Begin implements [Records].
func (*Table) Begin() error { return nil }

// Commit implements [Records]. Fill has committed.
func (*Table) Commit() error { return nil }

// SetAside implements [Records], in place of Fill.
func (*Table) SetAside(bool) (Placed, error) { return Placed{KeptEarlier: true}, nil }

// Close implements [Records].
func (*Table) Close() error { return nil }
