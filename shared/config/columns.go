package config

import (
	"maps"
	"slices"
)

// Column is a field as a table shows it. Its type is what the config declares, which a value from
// an expression, a default or an earlier config may not have.
type Column struct {
	Name, As string
	List     bool
	// Fields are the members of an object.
	Fields []Column
}

// Columns is what a config says of its records' fields.
type Columns struct {
	// Fields has those that are carried from earlier steps first, and each name once.
	Fields []Column
	// Open is set if records have further fields, which a site or an extractor names.
	Open bool
	// Listed is set if they may have the other columns of a URL list.
	Listed bool
	// OwnURL has the steps in whose records a field "url" is their own, and not carried to them.
	OwnURL []int
	// Markdown is set if records have Markdown.
	Markdown bool
}

// Columns returns those of the workflow's jobs.
func (w *Workflow) Columns() Columns {
	job := Job{Steps: w.fetching().Steps, FieldOrder: w.FieldOrder, Extractor: w.Extractor, Markdown: w.Markdown}
	if w.HasSpider() {
		job.Spider = &Spider{}
	}
	return job.Columns()
}

// Columns returns the fields of the job's records.
func (j *Job) Columns() Columns {
	all := Columns{Open: j.Extractor != nil, Listed: j.Spider == nil && len(j.Steps) == 0, Markdown: j.Markdown}
	if all.Open && len(j.Steps) == 0 {
		all.OwnURL = []int{0}
	}
	for i := range j.Steps {
		s := &j.Steps[i]
		all.Listed = all.Listed || j.Spider == nil && s.InputFrom == "" && s.Config.URL == ""
		if !j.Final(i) || j.Onward(i) {
			continue
		}
		carried, open := j.carriedTo(s)
		all.Fields = overlayColumns(all.Fields, inNamedOrder(overlayColumns(carried, j.ownColumns(s)), s.Output.MetadataFields))
		all.Open = all.Open || open || s.ownFields().open || s.Extractor != nil
		if s.ownFields().has("url") {
			all.OwnURL = append(all.OwnURL, i)
		}
	}
	return all
}

// inNamedOrder puts columns in the order of names, if that has them all.
func inNamedOrder(columns []Column, names []string) []Column {
	if !slices.ContainsFunc(columns, func(c Column) bool { return !slices.Contains(names, c.Name) }) {
		slices.SortFunc(columns, func(a, b Column) int { return slices.Index(names, a.Name) - slices.Index(names, b.Name) })
	}
	return columns
}

// carriedTo returns the fields of earlier steps that get past a step.
func (j *Job) carriedTo(s *Step) (columns []Column, open bool) {
	from := j.source(s)
	if from == nil {
		return nil, false
	}
	columns, open = j.carriedTo(from)
	own, named := j.ownColumns(from), from.Output.MetadataFields
	switch {
	case named != nil:
		own = slices.DeleteFunc(own, func(c Column) bool { return !slices.Contains(named, c.Name) })
		for _, name := range named {
			if from.ownFields().open && !hasColumn(own, name) && !hasColumn(columns, name) {
				own = append(own, Column{Name: name})
			}
		}
	case !from.ReadsJSON() && len(from.fields()) == 0:
		own = nil
	default:
		open = open || from.ownFields().open
	}
	carry := j.Carry(s)
	return slices.DeleteFunc(overlayColumns(columns, own), func(c Column) bool { return !carry.Keeps(c.Name) }), open
}

func (j *Job) ownColumns(s *Step) []Column {
	fields := map[string]Field{}
	for _, name := range s.ownFields().names {
		fields[name] = Field{}
	}
	for _, f := range s.fields() {
		fields[f.name] = f.Field
	}
	return columnsOf(fields, j.FieldOrder[s.Name])
}

// columnsOf puts the fields that order lacks after the others, by their names.
func columnsOf(fields map[string]Field, order []FieldName) (columns []Column) {
	left, order := maps.Clone(fields), slices.Clip(order)
	for _, name := range sortedKeys(fields) {
		order = append(order, FieldName{Name: name})
	}
	for _, next := range order {
		if f, ok := left[next.Name]; ok {
			columns = append(columns, Column{Name: next.Name, As: f.As, List: f.IsArray(), Fields: columnsOf(f.Fields, next.Fields)})
			delete(left, next.Name)
		}
	}
	return columns
}

// overlayColumns gives a name that both have its earlier place and its later type.
func overlayColumns(earlier, later []Column) []Column {
	places := map[string]int{}
	for i, c := range earlier {
		places[c.Name] = i
	}
	for _, c := range later {
		if i, ok := places[c.Name]; ok {
			earlier[i] = c
		} else {
			earlier = append(earlier, c)
		}
	}
	return earlier
}

func hasColumn(columns []Column, name string) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.Name == name })
}
