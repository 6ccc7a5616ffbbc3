// Package draft holds what learning starts from and what it finds, before that is written as a config.
package draft

import "github.com/trawl/trawl/shared/config"

// Example is one row as its user wants it, in the order of their columns.
type Example []Cell

// Cell is one value of an example, as package jsonvalue reads it. It is nil if the row has none.
type Cell struct {
	Name  string
	Value any
	// Typed is set if a string is sure to be meant as text. In CSV and on a command line, 1091 may be either.
	Typed bool
}

// Get returns the example's cell of a name, which has no value if there is none.
func (e Example) Get(name string) Cell {
	for _, cell := range e {
		if cell.Name == name {
			return cell
		}
	}
	return Cell{Name: name}
}

// Column is a field that was learned.
type Column struct {
	Name  string
	Field config.Field
	// Shared is set if the value stands once on a list's page, for all of its items.
	Shared bool
	// Doubt, if set, is a sentence that tells the user what may be wrong with it.
	Doubt string
}

// List is how to read a page's items.
type List struct {
	// Items has only the selector, XPath or path that finds them.
	Items   config.Field
	Columns []Column
	// Link finds each item's own page. It is nil if they have none.
	Link *config.Field
	// Key names the column that tells an item from the others, or is "".
	Key string
	// Doubts are sentences about the list as a whole.
	Doubts []string
}
