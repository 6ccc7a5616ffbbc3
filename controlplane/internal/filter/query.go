// Package filter selects and sorts records by their fields. It keeps the values of each field that was
// asked for in blocks, which it reads one at a time, so any mix of conditions costs one pass in level
// memory. Names and values are compared here, and never reach SQL as anything but data.
package filter

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/fault"
)

const (
	maxConditions = 20
	maxSortFields = 4
	maxName       = 200
	maxLiteral    = 2000
)

// Query is conditions and an order, checked against a Schema.
type Query struct {
	// fields has each once. Conditions and orders point into it.
	fields     []field
	conditions []condition
	order      []order
	line       func([]byte, records.Record) []byte
}

// Parse reads conditions such as "price>=10", and a sort such as "-price,name". It adds a fault at
// "where" or "sort" for each thing that is wrong.
func Parse(schema Schema, where []string, sort string, faults *fault.List) *Query {
	q := &Query{line: schema.Line}
	if len(where) > maxConditions {
		faults.Add("where", "give at most %d conditions, not %d", maxConditions, len(where))
		return q
	}
	for _, spelled := range where {
		q.addCondition(schema, spelled, faults)
	}
	if strings.Count(sort, ",") >= maxSortFields {
		faults.Add("sort", "give at most %d fields", maxSortFields)
	} else if sort != "" {
		for name := range strings.SplitSeq(sort, ",") {
			q.addOrder(schema, strings.TrimSpace(name), faults)
		}
	}
	return q
}

// IsSorted reports whether the query has an order.
func (q *Query) IsSorted() bool { return len(q.order) > 0 }

func (q *Query) addCondition(schema Schema, spelled string, faults *fault.List) {
	name, op, literal, ok := cutOperator(spelled)
	switch {
	case !ok || name == "":
		faults.Add("where", "%.80q is no condition; write a field, one of = != < <= > >= ~ and a value, as in price>=10", spelled)
	case len(literal) > maxLiteral:
		faults.Add("where", "%.80s: the value is longer than %d bytes", name, maxLiteral)
	default:
		if f, ok := q.use(schema, name, "where", faults); ok {
			c, err := newCondition(q.fields[f].kind, op, literal)
			if c.field = f; err != nil {
				faults.Add("where", "%s %v", name, err)
			}
			q.conditions = append(q.conditions, c)
		}
	}
}

func (q *Query) addOrder(schema Schema, spelled string, faults *fault.List) {
	name, descending := strings.CutPrefix(spelled, "-")
	if at := strings.LastIndexByte(name, ' '); at > 0 && slices.Contains([]string{" asc", " desc"}, strings.ToLower(name[at:])) {
		name, descending = strings.TrimSpace(name[:at]), strings.EqualFold(name[at:], " desc")
	}
	if f, ok := q.use(schema, name, "sort", faults); ok {
		if q.fields[f].kind == object {
			faults.Add("sort", "%s is an object; sort by one of its members, as in %[1]s.NAME", name)
		}
		q.order = append(q.order, order{field: f, kind: q.fields[f].kind, descending: descending})
	}
}

// use returns the place in fields of the one that has a name.
func (q *Query) use(schema Schema, name, path string, faults *fault.List) (int, bool) {
	if name == "" || len(name) > maxName {
		faults.Add(path, "%.40q is no field's name, which has 1 to %d bytes", name, maxName)
		return 0, false
	}
	f, ok := schema.find(name, path, faults)
	if !ok {
		return 0, false
	}
	i := slices.IndexFunc(q.fields, func(other field) bool { return other.String() == f.String() })
	if i < 0 {
		i, q.fields = len(q.fields), append(q.fields, f)
	}
	return i, true
}

func (q *Query) matches(row []cell) bool {
	for i := range q.conditions {
		if c := &q.conditions[i]; !c.holds(row[c.field]) {
			return false
		}
	}
	return true
}
