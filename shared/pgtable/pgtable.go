// Package pgtable keeps a user's Postgres table equal to a keyed export: a Head, and then a Row on each line.
//
// The rows of one export arrive in one transaction, so a reader sees all of them or none, and a repeat
// changes nothing. No column or row is dropped, and no table is touched that Trawl did not make.
// Names and values are data, never SQL, and no error has any part of the database's address.
package pgtable

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"
)

// Head is the first line of a keyed export.
type Head struct {
	// Website is the id of the website whose rows these are, or empty. A table takes those of only one.
	Website string `json:"website,omitempty"`
	// Source tells apart the crawls with no website that share a table. It is the same from run to run.
	Source string `json:"source,omitempty"`
	// Whole says that a row of the website or the source which is left out has gone.
	Whole bool `json:"whole"`
	// Open says that the site names the fields, so one that is not among Fields is null in every row.
	Open   bool    `json:"open,omitempty"`
	Fields []Field `json:"fields"`
}

// Field is a member of the rows.
type Field struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
	// Guessed is set if neither a config nor a value gave the type, which then widens no column.
	Guessed bool `json:"guessed,omitempty"`
}

// Row is each further line.
type Row struct {
	Key       uuid.UUID  `json:"key"`
	CrawledAt time.Time  `json:"crawled_at,omitzero"`
	GoneAt    *time.Time `json:"gone_at,omitempty"`
	// FirstSeen and LastChanged are for a row that is new to its table. CrawledAt stands in for them.
	FirstSeen   time.Time `json:"first_seen,omitzero"`
	LastChanged time.Time `json:"last_changed,omitzero"`
	// Values is nil for a row that keeps those it has.
	Values map[string]json.RawMessage `json:"row,omitempty"`
}

// Result counts the rows of a table that are not gone, and those of them with a value that no column holds.
type Result struct{ Rows, Unfit int64 }
