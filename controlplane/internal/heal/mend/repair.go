package mend

// This file finds the best version of one step.

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/trawl/trawl/controlplane/internal/learn/data"
	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/list"
	"github.com/trawl/trawl/shared/config"
)

// fewRows is the least that shows a pattern.
const fewRows = 3

// relisting is what relearnItems gave for a page.
type relisting struct {
	step  config.Step
	hints []draft.Column
	ok    bool
}

// repaired returns the step with its fields mended, and with other items if those give more of the remembered rows.
func (b *bench) repaired(old config.Step) *reading {
	best := b.read(old, old)
	best.mendFields(nil)
	if len(b.mem.names) == 0 || !best.mayHaveOtherItems() {
		return best
	}
	margin := 0 // a step that works as it is written has the benefit of the doubt
	if !best.isChanged() && len(best.with(gone)) == 0 {
		margin = best.score() / 10
	}
	for _, from := range b.lessons() {
		l, tried := b.lists[from]
		if !tried {
			l.step, l.hints, l.ok = b.relearnItems(old, from)
			b.lists[from] = l
		}
		if !l.ok {
			continue
		}
		other := b.read(old, l.step)
		other.mendFields(l.hints)
		if other = other.regrouped(l.hints); other.score() > best.score()+margin {
			best = other
		}
		if best.check() == nil && (best.lacking() == 0 || !best.hasNewItems()) {
			break
		}
	}
	return best
}

// lesson is a page to learn items from, with all of the columns or just those that tell rows apart.
type lesson struct {
	page    *page
	telling bool
}

func (b *bench) lessons() (all []lesson) {
	for _, telling := range []bool{false, true} {
		for _, pg := range b.pages[:min(len(b.pages), maxLists)] {
			all = append(all, lesson{pg, telling})
		}
	}
	return all
}

func (r *reading) mayHaveOtherItems() bool {
	if !r.step.ListsItems() && r.step.ItemSyntax() == config.InHTML {
		return false
	}
	return len(r.pairs) == 0 || len(r.with(gone))+len(r.with(unsure)) > 0 || r.isChanged() && r.strays() > 0 ||
		!nearlyAll(len(r.items)-r.strays(), len(r.items)) || len(r.pairs) < len(r.shown())
}

// lacking counts the remembered rows that the pages show and the step does not find.
func (r *reading) lacking() int {
	return len(slices.DeleteFunc(r.shown(), func(row *known) bool { return r.paired[row] != nil }))
}

// shown returns the remembered rows that the pages show, whether or not the step finds them.
func (b *bench) shown() (rows []*known) {
	seen := map[*known]bool{}
	for _, pg := range b.pages {
		for _, row := range b.mem.shownIn(pg.shows(pg.doc.Whole())) {
			if !seen[row] {
				rows, seen[row] = append(rows, row), true
			}
		}
	}
	return rows
}

// score counts the remembered values that the step gives, less what it gives that is no row.
func (r *reading) score() int { return r.hits() - r.strays() }

func (r *reading) hits() (n int) {
	for _, name := range r.mem.names {
		t := r.tally(name, present)
		n += t.hits - t.alien
	}
	return n
}

// relearnItems returns the step with the items of which the remembered rows are examples, and fields that may read them.
func (b *bench) relearnItems(old config.Step, from lesson) (step config.Step, hints []draft.Column, ok bool) {
	fields, pg := fieldsOf(&old), from.page
	names := slices.DeleteFunc(slices.Clone(b.mem.names), func(name string) bool {
		f := fields[name]
		return f.Expr != "" || hasMarkdown(f) || f.Fields != nil || f.IsComputed() || isShared(&old, name) || from.telling && !slices.Contains(b.mem.tellers, name)
	})
	rows := b.mem.shownIn(pg.shows(pg.doc.Whole()))
	if own := b.mem.byURL[pg.task.URL.Canonical()]; !old.ListsItems() && len(own) > 0 {
		rows = own
	} else if len(rows) == 0 {
		rows = b.mem.rows
	}
	examples := make([]draft.Example, len(rows))
	for i, row := range rows {
		examples[i] = row.example(names)
	}
	if old.ItemSyntax() == config.InHTML {
		if found, _, ok := list.FromExamples(pg.doc, examples); ok {
			return withItems(old, found.Items), found.Columns, true
		}
	} else if found, _, ok := data.Relearn(pg.doc, examples); ok && found.Response != nil {
		if len(b.matches(&old, pg)) > 0 && b.isSameList(old, found.Items) {
			return old, found.Columns, true
		}
		step = withItems(old, found.Items)
		if from := step.Config.Response.From; from != nil && len(b.matches(&step, pg)) == 0 {
			step.Config.Response.From = found.Response.From
		}
		return step, found.Columns, true
	}
	return old, nil, false
}

// isSameList reports whether another path is only another spelling of the step's.
func (b *bench) isSameList(step config.Step, items config.Field) bool {
	other := withItems(step, items)
	return reflect.DeepEqual(b.matches(&step, b.pages[0]), b.matches(&other, b.pages[0]))
}

// mendFields gives every remembered field its verdict.
func (r *reading) mendFields(hints []draft.Column) {
	fields := fieldsOf(&r.step)
	names := slices.DeleteFunc(slices.Clone(r.mem.names), func(name string) bool { f := fields[name]; return f.IsComputed() })
	// An expression may use other fields, so those come first.
	slices.SortStableFunc(names, func(a, b string) int { return min(len(fields[a].Expr), 1) - min(len(fields[b].Expr), 1) })
	for _, name := range names {
		if r.verdicts[name] = r.judge(name); r.verdicts[name] == broken && r.relearn(name, hints) {
			r.verdicts[name] = relearned
		}
	}
	redesigned := r.isChanged() || len(r.with(broken)) > 0
	for _, name := range names {
		if r.verdicts[name] == moving && redesigned && len(r.pairs) > 0 {
			r.verdicts[name] = r.secondLook(name, hints)
		}
	}
	r.undoBorrowed()
	for _, name := range r.with(broken) {
		if r.follow(name) {
			r.verdicts[name] = relearned
		} else {
			r.verdicts[name] = r.giveUp(name)
		}
	}
}

// secondLook is for a field with new values on a page whose layout has changed, which may be the cause of them.
func (r *reading) secondLook(name string, hints []draft.Column) verdict {
	f, t := fieldsOf(&r.step)[name], r.tally(name, present)
	switch {
	case t.misses() == t.retold, r.mayKeepOldValue(name, f) && t.alien+t.blank == 0 && !f.IsArray():
		return moving
	case r.relearn(name, hints):
		return relearned
	case t.alien+t.beside > 0, !isNamed(f, r.step.ItemSyntax()) && !most(t.hits, t.wanted) && t.changed > 0:
		return broken
	}
	return moving
}

// giveUp settles a broken field that could not be relearned.
func (r *reading) giveUp(name string) verdict {
	f, ok := fieldsOf(&r.step)[name]
	t := r.tally(name, present)
	switch {
	case !ok || len(r.pairs) == 0 || !nearlyAll(t.wanted-t.hits, t.wanted):
		return unsure
	case !slices.ContainsFunc(r.items, func(it *item) bool { got := mark(it.values[name]); return got != "" && got != mark(f.Default) }):
		return gone
	case r.step.ItemSyntax() != config.InHTML || isNamed(f, config.InHTML) && !r.isChanged():
		return unsure
	}
	f = moved(f, config.Field{Selector: nothing})
	r.adopt(name, f, r.trying(name, f))
	return gone
}

func (r *reading) hasNewItems() bool { return !reflect.DeepEqual(itemsOf(&r.old), itemsOf(&r.step)) }

func (r *reading) isChanged() bool { return r.hasNewItems() || len(r.with(relearned)) > 0 }

// check returns why the reading is no repair, if it is none.
func (r *reading) check() error {
	name, at, fields := r.step.Name, r.pages[0].task.URL, fieldsOf(&r.step)
	if doubtful := r.with(unsure); len(doubtful) > 0 && len(r.pairs) == 0 {
		return refuse("Step %q no longer reads %s at %s, and none of the remembered rows was found there to learn from. Edit the config, or write a new one with `trawl learn`.",
			name, inWords(quoted(doubtful)), at)
	} else if len(doubtful) > 0 {
		return refuse("In step %q, %s no longer gives the remembered values at %s, and no selector was found that does. Correct it by hand, or remove it, and heal again.",
			name, inWords(quoted(doubtful)), at)
	}
	for _, lost := range r.with(gone) {
		if fields[lost].Required || lost == r.mem.link || lost == r.step.Output.KeyField {
			return refuse("The remembered values of %q can no longer be found at %s, and step %q cannot do without them. Correct the field or remove it, and heal again.", lost, at, name)
		}
	}
	switch {
	case len(r.with(gone)) > 0 && r.isHollow():
		return refuse("Step %q finds nothing at %s that tells one remembered row from another: %s can no longer be found. If the page is a notice or an error, heal again later.",
			name, at, inWords(quoted(r.with(gone))))
	case !r.isChanged() || !r.step.ListsItems():
	case len(r.pairs) < min(fewRows, len(r.mem.rows)):
		return refuse("Step %q is broken, and only %d of the remembered rows are still at %s, which is too few to learn from.", name, len(r.pairs), at)
	case r.hasNewItems() && r.strays() > 0, !nearlyAll(len(r.items)-r.strays(), len(r.items)):
		return refuse("Step %q is broken, and the only selector found for its items at %s also matches what is no row.", name, at)
	case 4*len(r.pairs) < 3*len(r.shown()):
		return refuse("Step %q is broken, and no selector was found for all of the remembered rows at %s.", name, at)
	}
	return nil
}

// isHollow reports whether no field still gives any of its remembered values, but for those that all rows share.
// A page that still shows what an earlier step read of its own row is not.
func (r *reading) isHollow() bool {
	if !r.step.ListsItems() && most(len(slices.DeleteFunc(slices.Clone(r.pairs), r.showsNothingOwn)), len(r.pairs)) {
		return false
	}
	return !slices.ContainsFunc(r.mem.names, func(name string) bool {
		_, judged := r.verdicts[name]
		t := r.tally(name, present)
		return judged && t.hits+t.retold > 0 && (len(r.pairs) == 1 || !r.isConstant(name))
	})
}

func (r *reading) showsNothingOwn(it *item) bool {
	for name, value := range it.was.record {
		own := mark(value)
		if formOf(value) != formLink && it.shown.has(own) && !slices.ContainsFunc(r.pairs, func(other *item) bool {
			return other != it && (mark(other.was.record[name]) == own || other.shown.text == it.shown.text)
		}) {
			return false
		}
	}
	return true
}

func (r *reading) mended() (parts []string) {
	if r.hasNewItems() || !reflect.DeepEqual(fromOf(&r.old), fromOf(&r.step)) {
		parts = append(parts, fmt.Sprintf("the items of %q", r.step.Name))
	}
	old, now := fieldsOf(&r.old), fieldsOf(&r.step)
	return append(parts, quoted(slices.DeleteFunc(slices.Clone(r.mem.names), func(name string) bool { return reflect.DeepEqual(old[name], now[name]) }))...)
}

func fromOf(s *config.Step) *config.Field {
	if s.Config.Response == nil {
		return nil
	}
	return s.Config.Response.From
}

// warnings are doubtful unless a name on the page vouches for each value that they are about.
func (r *reading) warnings() (all []string, doubtful bool) {
	fields := fieldsOf(&r.step)
	for _, name := range r.with(gone) {
		if fields[name].Selector == nothing {
			all = append(all, fmt.Sprintf("The selector of %q would now read another column, so it is set to %s, which matches nothing.", name, nothing))
		}
	}
	for _, name := range r.with(moving) {
		if t := r.tally(name, present); r.isChanged() && !nearlyAll(t.hits, t.wanted) {
			all = append(all, fmt.Sprintf("%q is left as it is, and has new values in %d of %d remembered rows. Check them.", name, t.misses(), len(r.pairs)))
			doubtful = doubtful || !isNamed(fields[name], r.step.ItemSyntax())
		}
	}
	for _, name := range r.with(relearned) {
		if len(r.pairs) > 1 && r.isConstant(name) && !r.staysWithPartner(name) {
			all = append(all, fmt.Sprintf("%q has the same value in every remembered row, so its new selector may read another that agrees with it. Check it.", name))
			doubtful = doubtful || !r.keepsItsName(name)
		}
	}
	if r.isChanged() && len(r.pairs) < fewRows {
		all = append(all, fmt.Sprintf("Step %q was learned again from fewer than %d rows. Check its values.", r.step.Name, fewRows))
		doubtful = true
	}
	return all, doubtful
}
