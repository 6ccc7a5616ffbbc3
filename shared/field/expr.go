package field

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/expression"
)

// evaluate runs an expression on a row. self is the field that it belongs to, or nil. As in SQL, an
// expression that cannot use a missing value gives none, and that is no error.
func (pg *Page) evaluate(program *expression.Program, row Row, self *Field) (any, error) {
	result, err := program.Run(func(name string) any {
		if self == nil || self.leadsOn() {
			return pg.variable(name, row, self)
		}
		return pg.masked(pg.variable(name, row, self))
	})
	if errors.Is(err, expression.ErrNull) {
		return nil, nil //nolint:nilnil // null is a value
	}
	return result, err
}

// variable returns what a name means in an expression. A field hides a built-in name, except from itself.
func (pg *Page) variable(name string, row Row, self *Field) any {
	own, declared := row[name]
	carried, inherited := pg.Carried[name]
	switch {
	case name == config.VarValue && self != nil && !self.IsComputed():
		return row[self.Name]
	case self != nil && self.Name == name && slices.Contains(config.BuiltinVariables, name):
	case inherited && !IsFilled(own):
		return carried
	case declared:
		return own
	}
	switch name {
	case config.VarURL, config.VarPageURL:
		return pg.URL
	case config.VarHeaders:
		return pg.headerValues()
	case config.VarItem:
		item := Row{}
		maps.Copy(item, pg.Carried)
		for name, value := range row {
			if IsFilled(value) || item[name] == nil {
				item[name] = value
			}
		}
		return item
	}
	return nil
}

// headerValues leaves out cookies, as the archive does.
func (pg *Page) headerValues() Row {
	if pg.headers == nil {
		pg.headers = Row{}
		for name, values := range pg.Header {
			if name != "Set-Cookie" {
				pg.headers[name] = strings.Join(values, ", ")
				pg.headers[strings.ToLower(name)] = pg.headers[name]
			}
		}
	}
	return pg.headers
}

// Holds reports whether a row satisfies a condition. One that needs a missing value does not hold.
func (pg *Page) Holds(condition *expression.Program, row Row) (bool, error) {
	result, err := pg.evaluate(condition, row, nil)
	holds, ok := result.(bool)
	if err == nil && !ok && result != nil {
		err = fmt.Errorf("it gives %s, not true or false", clip(pg.Mask(textOf(result))))
	}
	return holds, err
}

// inOrderOfUse returns the fields so that each comes after those that its expression uses.
func (s Set) inOrderOfUse() (order Set) {
	seen := map[*Field]bool{}
	var visit func(f *Field)
	visit = func(f *Field) {
		if f == nil || seen[f] {
			return
		}
		if seen[f] = true; f.expr != nil {
			for _, name := range f.expr.Names() {
				visit(s.Get(name))
			}
		}
		order = append(order, f)
	}
	for _, f := range s {
		if f.expr == nil {
			visit(f)
		}
	}
	for _, f := range s {
		visit(f)
	}
	return order
}
