package pgtable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// maxColumns leaves the user a share of the 1,600 that Postgres allows.
	maxColumns = 1000
	// markWord starts the comment on the column _key. Alone, it hands the table to whoever writes next.
	markWord = "trawl"
)

// mark is the rest of that comment. It lives in the user's database, so it lasts as long as the table does.
type mark struct {
	Website string `json:"website"`
	// Columns are those that Trawl made for fields. Any other is the user's.
	Columns []string `json:"columns"`
}

// schema is a table as one transaction finds it.
type schema struct {
	tx pgx.Tx
	// given is the name as the user wrote it, and name is that for SQL, with its schema.
	given, name string
	types       map[string]Type
	// comment is the mark as it is stored.
	comment string
	mark    mark
	// unclaimed is set for a table that is new, or was handed over.
	unclaimed bool
}

// lock finds or makes the table, and has it to itself among writers until tx ends.
func (t *Table) lock(ctx context.Context, tx pgx.Tx) (*schema, error) {
	s := &schema{tx: tx, given: strings.Join(t.name, "."), types: map[string]Type{}}
	// A statement that waits for a lock holds up the table's readers, and a writer that has lost its network must let go.
	if _, err := tx.Exec(ctx, `SET LOCAL lock_timeout = '10s'; SET LOCAL idle_in_transaction_session_timeout = '2min'; SET LOCAL DateStyle = ISO`); err != nil {
		return nil, err
	}
	bare := t.name[len(t.name)-1]
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('trawl'), hashtext($1))`, bare); err != nil {
		return nil, err
	}
	var space string
	find := func() error {
		return tx.QueryRow(ctx, `SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass($1)`, quote(t.name...)).Scan(&space)
	}
	err := find()
	if errors.Is(err, pgx.ErrNoRows) {
		if _, err = tx.Exec(ctx, fmt.Sprintf(`
			CREATE TABLE %s (_key uuid PRIMARY KEY, first_seen timestamptz NOT NULL, last_changed timestamptz NOT NULL, gone_at timestamptz, _source text, _unfit json);
			COMMENT ON COLUMN %[1]s._key IS '%s'`, quote(t.name...), markWord)); err == nil {
			err = find()
		}
	}
	if err != nil {
		return nil, err
	}
	s.name = quote(space, bare)
	return s, s.read(ctx)
}

func (s *schema) read(ctx context.Context) error {
	var name, kind, comment string
	rows, _ := s.tx.Query(ctx, `
		SELECT attname, format_type(atttypid, atttypmod), CASE WHEN attname = '_key' THEN coalesce(col_description(attrelid, attnum), '') ELSE '' END
		FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped`, s.name)
	_, err := pgx.ForEachRow(rows, []any{&name, &kind, &comment}, func() error {
		if s.types[name] = Type(kind); name == "_key" {
			s.comment = comment
		}
		if len(s.types) > 2*maxColumns || len(name)+len(kind) > 1<<10 {
			return refuse("the server describes a table that Postgres cannot have")
		}
		return nil
	})
	if err != nil {
		return err
	}
	if s.unclaimed = s.comment == markWord; s.unclaimed {
		s.mark.Columns = slices.DeleteFunc(slices.Sorted(maps.Keys(s.types)), func(name string) bool {
			return reserved.MatchString(name) && !strings.HasPrefix(name, "metadata_") || !s.types[name].known()
		})
	} else if rest, marked := strings.CutPrefix(s.comment, markWord+" "); !marked || json.Unmarshal([]byte(rest), &s.mark) != nil {
		return refuse("the table %s exists, and Trawl did not make it; name one that does not exist yet", s.given)
	}
	return nil
}

// claim refuses a table that has the rows of another website.
func (s *schema) claim(website string) error {
	if s.unclaimed || s.mark.Website == website {
		s.mark.Website = website
		return nil
	}
	whose := "another website"
	if s.mark.Website == "" {
		whose = "crawls that have no website"
	} else if website == "" {
		whose = "a website"
	}
	return refuse("the table %s has the rows of %s; name another table, or hand this one over with COMMENT ON COLUMN %s._key IS '%s'", s.given, whose, s.name, markWord)
}

// column is where a field's values go. One with no field is set to null.
type column struct {
	name  string
	kind  Type
	field *string
}

// fit adds and widens columns for the head's fields, and returns those that are to be written.
func (s *schema) fit(ctx context.Context, head Head) (columns []column, err error) {
	if err := s.claim(head.Website); err != nil {
		return nil, err
	}
	s.mark.Columns = slices.DeleteFunc(s.mark.Columns, func(name string) bool { return s.types[name] == "" })
	taken := map[string]bool{}
	for _, field := range head.Fields {
		name := columnName(field.Name)
		switch have := s.types[name]; {
		case !field.Type.known():
			return nil, refuse("the export has a column of the type %.40q, which this version of Trawl does not know", field.Type)
		case have == "" && len(s.mark.Columns) < maxColumns:
			_, err = s.tx.Exec(ctx, fmt.Sprintf(`ALTER TABLE %s ADD %s %s`, s.name, quote(name), field.Type))
			s.types[name], s.mark.Columns = field.Type, append(s.mark.Columns, name)
		case taken[name] || !slices.Contains(s.mark.Columns, name):
			continue // its values go to _unfit
		case !have.known():
			return nil, refuse("the column %q of %s was changed to %.60s, which may round or cut values; change it to %s, or drop it", name, s.given, have, field.Type)
		case !field.Guessed:
			err = s.widen(ctx, name, have.join(field.Type))
		}
		if err != nil {
			return nil, err
		}
		columns, taken[name] = append(columns, column{name, s.types[name], &field.Name}), true
	}
	for _, name := range s.mark.Columns {
		if head.Open && !taken[name] && s.types[name].known() {
			columns = append(columns, column{name: name, kind: s.types[name]})
		}
	}
	return columns, s.saveMark(ctx)
}

// widen leaves as it is a column that a view, an index or a constraint of the user's holds to its type.
func (s *schema) widen(ctx context.Context, name string, to Type) error {
	if to == s.types[name] {
		return nil
	}
	using := quote(name) + "::" + string(to)
	if to == JSON {
		using = "to_jsonb(" + quote(name) + ")"
	}
	err := pgx.BeginFunc(ctx, s.tx, func(savepoint pgx.Tx) error {
		_, err := savepoint.Exec(ctx, fmt.Sprintf(`ALTER TABLE %s ALTER %s TYPE %s USING %s`, s.name, quote(name), to, using))
		return err
	})
	if reply, ok := errors.AsType[*pgconn.PgError](err); ok && (reply.Code == "0A000" || strings.HasPrefix(reply.Code, "42")) {
		return nil
	} else if err == nil {
		s.types[name] = to
	}
	return err
}

func (s *schema) saveMark(ctx context.Context) error {
	encoded, err := json.Marshal(s.mark)
	comment := markWord + " " + string(encoded)
	if err != nil || comment == s.comment {
		return err
	}
	// COMMENT takes no parameter. An E string reads the same whatever the server's settings.
	literal := strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(comment)
	_, err = s.tx.Exec(ctx, fmt.Sprintf(`COMMENT ON COLUMN %s._key IS E'%s'`, s.name, literal))
	return err
}
