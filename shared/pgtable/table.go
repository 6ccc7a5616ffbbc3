package pgtable

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
)

const (
	connectTime = 10 * time.Second
	// stepTime bounds each exchange with the database. Less would fail the widening of a large table.
	stepTime = 5 * time.Minute
	// maxReply bounds the memory that a server can make a connection take.
	maxReply = 1 << 20
)

// Table is a table that may not exist yet. It holds no connection between calls.
type Table struct {
	address Address
	name    []string
}

// New returns the table that is named TABLE or SCHEMA.TABLE.
func New(address Address, name string) (*Table, error) {
	parts, err := config.SplitTable(name)
	return &Table{address: address, name: parts}, err
}

// Check changes nothing, and returns the error that writing would meet at its start. website is
// that of the Head to come, or nil if it is not known yet.
func (t *Table) Check(ctx context.Context, website *string) error {
	return t.inspect(ctx, func(ctx context.Context, s *schema) (err error) {
		if website != nil {
			err = s.claim(*website)
		}
		if err == nil {
			_, err = s.tx.Exec(ctx, createSeen+`; UPDATE `+s.name+` SET gone_at = NULL WHERE false; INSERT INTO `+s.name+` (_key) SELECT NULL::uuid WHERE false`)
		}
		return err
	})
}

// IsEmpty reports whether the table has no rows, or is yet to be made.
func (t *Table) IsEmpty(ctx context.Context) (empty bool, err error) {
	err = t.inspect(ctx, func(ctx context.Context, s *schema) error {
		return s.tx.QueryRow(ctx, `SELECT NOT EXISTS (SELECT FROM `+s.name+`)`).Scan(&empty)
	})
	return empty, err
}

// inspect calls look in a transaction that is never committed.
func (t *Table) inspect(ctx context.Context, look func(context.Context, *schema) error) error {
	return t.connected(ctx, func(conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, stepTime)
		defer cancel()
		tx, err := conn.Begin(ctx)
		if err != nil {
			return err
		}
		s, err := t.lock(ctx, tx)
		if err != nil {
			return err
		}
		return look(ctx, s)
	})
}

// Write makes the table equal to the keyed export that export writes, which it calls once it has
// connected. If that fails, no row changes, and its error is returned as it is.
func (t *Table) Write(ctx context.Context, export func(context.Context, io.Writer) error) (result Result, err error) {
	err = t.connected(ctx, func(conn *pgx.Conn) error {
		exporting, cancel := context.WithCancel(ctx)
		r, w := io.Pipe()
		exported := make(chan struct{})
		go func() {
			defer close(exported)
			if err := export(exporting, w); err != nil {
				w.CloseWithError(exportError{err})
			}
			w.Close()
		}()
		defer func() { cancel(); r.Close(); <-exported }()
		result, err = t.load(ctx, conn, json.NewDecoder(r))
		return err
	})
	return result, err
}

func (t *Table) connected(ctx context.Context, work func(*pgx.Conn) error) error {
	settings := t.address.config.Copy()
	// No statement is prepared by name, so a pooler in transaction mode will do.
	settings.DefaultQueryExecMode, settings.MaxProtocolMessageBodyLen = pgx.QueryExecModeExec, maxReply
	settings.ConnectTimeout = min(cmp.Or(settings.ConnectTimeout, connectTime), time.Minute)
	settings.RuntimeParams["client_encoding"] = "UTF8"
	settings.RuntimeParams["application_name"] = cmp.Or(settings.RuntimeParams["application_name"], "trawl")
	connecting, cancel := context.WithTimeout(ctx, 3*settings.ConnectTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(connecting, settings)
	if err == nil {
		err = work(conn)
		closing, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = conn.Close(closing)
	}
	return t.address.explain(err)
}

// load changes the columns in a transaction of their own, since that locks readers out until it ends.
func (t *Table) load(ctx context.Context, conn *pgx.Conn, lines *json.Decoder) (Result, error) {
	var head Head
	if err := lines.Decode(&head); err != nil {
		return Result{}, unreadable(err)
	}
	w, err := t.begin(ctx, conn, head)
	if err == nil {
		err = w.commit(ctx)
	}
	if err == nil {
		w, err = t.begin(ctx, conn, head)
	}
	for err == nil {
		var row Row
		if err = lines.Decode(&row); errors.Is(err, io.EOF) {
			return w.finish(ctx)
		} else if err != nil {
			return Result{}, unreadable(err)
		}
		err = w.add(ctx, row)
	}
	return Result{}, err
}

func unreadable(err error) error {
	if _, failed := errors.AsType[exportError](err); failed {
		return err
	}
	return refuse("the export cannot be read: %w", err)
}
