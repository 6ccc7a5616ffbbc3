package mend

// This file decides whether a field still reads what it did.

import (
	"slices"

	"github.com/trawl/trawl/shared/config"
)

type verdict int

const (
	// sound gives the remembered values, and moving gives others of their kind.
	sound verdict = iota
	moving
	// broken gives none, or something else. It is then either relearned or gone.
	broken
	relearned
	gone
	// unsure is wrong in some rows, and nothing better was found.
	unsure
)

// tally compares what a field gives the remembered rows with what it gave.
type tally struct {
	// wanted counts the rows that had a value. Of those, hits have it still, and blank have none.
	wanted, hits, blank int
	// Of the rows with a new value, alien have another column's or one of another form, and beside still show the old one.
	changed, alien, beside int
	// overlooked counts the blank rows that still show their value.
	overlooked int
	// retold counts the changed rows whose Markdown may only be spelled in another way.
	retold int
	// cut counts the changed rows whose list lacks only elements that are still shown.
	cut int
}

func (r *reading) tally(name string, values func(*item) map[string]any) (t tally) {
	f := fieldsOf(&r.step)[name]
	fallback, markdown := mark(f.Default), hasMarkdown(f)
	for _, it := range r.pairs {
		value := values(it)[name]
		want, got := it.was.marks[name], mark(value)
		if want == fallback {
			want = ""
		}
		if got == fallback {
			got = ""
		}
		if want != "" {
			t.wanted++
		}
		shown := want != "" && it.shown.whole[mark(first(it.was.values[name]))]
		switch {
		case got == want && want == "":
		case got == want:
			t.hits++
		case got == "":
			if t.blank++; shown {
				t.overlooked++
			}
		case markdown && isRetold(it.was.values[name], value):
			t.changed, t.retold = t.changed+1, t.retold+1
		default:
			if t.changed++; isCut(it.was.values[name], value, it.shown) {
				t.cut++
			}
			other := slices.ContainsFunc(r.mem.names, func(other string) bool { return it.was.marks[other] == got })
			if other || !r.mem.forms[name][formOf(value)] {
				t.alien++
			} else if shown {
				t.beside++
			}
		}
	}
	return t
}

func isCut(was, now any, shown *content) bool {
	before, _ := was.([]any)
	after, _ := now.([]any)
	left := map[string]bool{}
	for _, one := range before {
		left[mark(one)] = true
	}
	if slices.ContainsFunc(after, func(one any) bool { return !left[mark(one)] }) {
		return false
	}
	for _, one := range after {
		delete(left, mark(one))
	}
	for value := range left {
		if value != "" && !shown.whole[value] {
			return false
		}
	}
	return len(left) > 0
}

func present(it *item) map[string]any { return it.values }

func (t tally) misses() int { return t.blank + t.changed }

// isExact reports whether a new field may be believed: what it does not reproduce has plainly changed.
func (t tally) isExact() bool {
	return t.hits > 0 && nearlyAll(t.hits, t.hits+t.misses()) && t.alien+t.beside == 0
}

func (r *reading) judge(name string) verdict {
	f, t := fieldsOf(&r.step)[name], r.tally(name, present)
	switch {
	case len(r.pairs) == 0:
		return r.judgeUnpaired(name)
	case t.misses() == 0:
		return sound
	case t.misses() == t.retold:
		return moving
	case most(t.blank+t.alien, max(t.wanted, t.changed)) && (r.mem.isUsual(name) || t.overlooked > 0 || t.blank+t.alien >= fewRows):
		return broken
	case !nearlyAll(t.wanted-t.overlooked, t.wanted), t.cut > 1 && most(t.cut, t.wanted):
		return broken
	case t.hits == 0 && t.blank >= fewRows && !isNamed(f, r.step.ItemSyntax()):
		return broken
	case most(t.beside+t.alien, t.misses()) && !nearlyAll(t.hits, t.wanted) && !r.mayKeepOldValue(name, f):
		return broken
	}
	return moving
}

// mayKeepOldValue reports whether a field's old value may stand beside its new one, as a former price does.
func (r *reading) mayKeepOldValue(name string, f config.Field) bool {
	return isNamed(f, r.step.ItemSyntax()) && (f.IsArray() || r.isQuantity(name))
}

func (r *reading) isQuantity(name string) bool {
	for form := range r.mem.forms[name] {
		if !form.isQuantity() {
			return false
		}
	}
	return true
}

// judgeUnpaired goes by the form of the values, where all of the rows are new.
func (r *reading) judgeUnpaired(name string) verdict {
	rows := slices.DeleteFunc(slices.Clone(r.items), r.isBlank)
	alike := 0
	for _, it := range rows {
		if value := it.values[name]; mark(value) != "" && r.mem.forms[name][formOf(value)] {
			alike++
		}
	}
	if r.mem.isUsual(name) && 4*alike <= len(rows) {
		return broken
	}
	return moving
}

// isBlank reports whether none of an item's own fields found anything, so that a run leaves it out.
func (r *reading) isBlank(it *item) bool {
	fields := fieldsOf(&r.step)
	for name, f := range fields {
		if got := mark(it.values[name]); got != "" && got != mark(f.Default) && !f.IsComputed() && !isShared(&r.step, name) {
			return false
		}
	}
	return len(fields) > 0
}

// with returns the fields that have a verdict.
func (r *reading) with(v verdict) []string {
	return slices.DeleteFunc(slices.Clone(r.mem.names), func(name string) bool { return r.verdicts[name] != v })
}
