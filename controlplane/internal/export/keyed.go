package export

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/pgtable"
)

// Keyed is what a keyed export says besides its rows.
type Keyed struct {
	// Head is yet to be given its fields.
	Head pgtable.Head
	// Held, if set, reports whether a record may still be taken back, so that a table is to keep what it has.
	Held func(records.Record) bool
	// Gone, if set, calls each with the keys of rows that have gone, and have no record in the export.
	Gone func(ctx context.Context, each func(key uuid.UUID, at time.Time) error) error
}

// keyedEncoder writes the lines that package pgtable reads.
type keyedEncoder struct {
	Keyed
	lines *json.Encoder
	row   func([]byte, records.Record) []byte
}

func newKeyed(ctx context.Context, w io.Writer, source Source) (Encoder, error) {
	c, found, declared, err := surveyChosen(ctx, source)
	if err != nil {
		return nil, err
	}
	e := &keyedEncoder{Keyed: source.Keyed, lines: json.NewEncoder(w), row: c.appendLine}
	e.lines.SetEscapeHTML(false)
	for _, chosen := range c.Columns {
		switch field := found.byName[chosen.Field.Name]; {
		case chosen.Record == nil:
			e.Head.Fields = append(e.Head.Fields, field.sqlField(chosen.Name))
		case chosen.Field.Name != "" && field.seen != 0:
			e.Head.Fields = append(e.Head.Fields, pgtable.Field{Name: chosen.Name, Type: pgtable.Text})
		default:
			e.Head.Fields = append(e.Head.Fields, pgtable.Field{Name: chosen.Name, Type: sqlTypes[kindOf(chosen.Record)]})
		}
	}
	for _, field := range found.members[declared:] {
		// A field that has had no value gets its column with its first, which gives it a type.
		if name, ok := c.restName(field.declared.Name); ok && field.seen != 0 {
			e.Head.Fields = append(e.Head.Fields, field.sqlField(name))
		}
	}
	return e, e.lines.Encode(e.Head)
}

func (e *keyedEncoder) Encode(_ context.Context, record records.Record) error {
	if e.Held != nil && e.Held(record) {
		return e.lines.Encode(pgtable.Row{Key: record.Identity})
	}
	// Values is hidden by a member of the same name, which keeps the fields in their order.
	return e.lines.Encode(struct {
		pgtable.Row
		Values json.RawMessage `json:"row"`
	}{pgtable.Row{Key: record.Identity, CrawledAt: record.CrawledAt, GoneAt: record.GoneAt, FirstSeen: record.Past.FirstSeen, LastChanged: record.Past.LastChanged}, e.row(nil, record)})
}

func (e *keyedEncoder) Finish(ctx context.Context) error {
	if e.Gone == nil {
		return nil
	}
	return e.Gone(ctx, func(key uuid.UUID, at time.Time) error { return e.lines.Encode(pgtable.Row{Key: key, GoneAt: &at}) })
}

var sqlTypes = map[kind]pgtable.Type{
	kindText: pgtable.Text, kindTexts: pgtable.Text.Array(), kindBool: pgtable.Boolean, kindInt: pgtable.Integer, kindFloat: pgtable.Numeric,
	kindDecimal: pgtable.Numeric, kindTime: pgtable.Instant, kindLocalTime: pgtable.LocalTime, kindDate: pgtable.Date,
	kindJSON: pgtable.JSON, kindStruct: pgtable.JSON,
}

func (p *profile) sqlField(name string) pgtable.Field {
	return pgtable.Field{Name: name, Type: p.sqlType(), Guessed: p.guessed()}
}

func (p *profile) guessed() bool {
	if p.seen&^classList == 0 && p.declared.List {
		return p.items().guessed()
	}
	return p.seen == 0 && (p.declared.As == config.AsDateTime || p.declaredClass() == classText && !p.isJSON())
}

// sqlType is Parquet's type, except that a value of another sort does not take its declared type from
// a column: queries depend on that, and a table's column never narrows again.
func (p *profile) sqlType() pgtable.Type {
	own := *p
	switch class := p.declaredClass(); class {
	case classText:
	case classDate, classInstant:
		if own.seen &= classDate | classLocalTime | classInstant; own.seen&classInstant != 0 {
			own.seen = classInstant
		}
	default:
		own.seen &= class | classOther
	}
	switch c := own.column(); {
	case c.kind == kindList:
		return own.items().sqlType().Array()
	case c.kind == kindText && own.seen == classNumber: // too many digits for Parquet
		return pgtable.Numeric
	default:
		return sqlTypes[c.kind]
	}
}
