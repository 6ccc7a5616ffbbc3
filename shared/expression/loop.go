package expression

import (
	"slices"
)

// loop is a call of a function that takes a predicate.
type loop struct {
	*run
	name  string
	items []any
	body  code
	rest  []any
}

var loops = map[string]func(l *loop) any{
	"all":           func(l *loop) any { return l.decide(false) },
	"any":           func(l *loop) any { return l.decide(true) },
	"none":          func(l *loop) any { return opposite(l.name, l.decide(true)) },
	"one":           func(l *loop) any { return len(l.filter()) == 1 },
	"count":         func(l *loop) any { return whole(len(l.filter())) },
	"filter":        func(l *loop) any { return l.filter() },
	"map":           func(l *loop) any { return l.results() },
	"find":          func(l *loop) any { return l.item(l.first()) },
	"findLast":      func(l *loop) any { return l.item(l.last()) },
	"findIndex":     func(l *loop) any { return position(l.first()) },
	"findLastIndex": func(l *loop) any { return position(l.last()) },
	"sum":           func(l *loop) any { return l.sum(l.name, l.results()) },
	"sortBy":        func(l *loop) any { return l.sorted(l.name, l.items, l.results(), l.rest) },
	"groupBy":       (*loop).group,
	"reduce":        (*loop).reduce,
}

func (l *loop) at(i int) any {
	l.spend(1, stepCost/4)
	l.turn.item, l.turn.index = l.items[i], i
	return l.body(l.run)
}

// test gives the predicate's truth for one item.
func (l *loop) test(i int) any {
	return truth(l.name, orNull(func(*run) any { return l.at(i) })(l.run))
}

// decide joins the items' truths as connective does.
func (l *loop) decide(decisive bool) any {
	var result any = !decisive
	for i := range l.items {
		switch l.test(i) {
		case decisive:
			return decisive
		case nil:
			result = nil
		}
	}
	return result
}

func (l *loop) first() int {
	for i := range l.items {
		if holds(l.name, l.test(i)) {
			return i
		}
	}
	return -1
}

func (l *loop) last() int {
	for i := range slices.Backward(l.items) {
		if holds(l.name, l.test(i)) {
			return i
		}
	}
	return -1
}

func (l *loop) item(i int) any {
	if i < 0 {
		return nil
	}
	return l.items[i]
}

func position(i int) any {
	if i < 0 {
		return nil
	}
	return whole(i)
}

func (l *loop) filter() []any {
	kept := []any{}
	for i, item := range l.items {
		if holds(l.name, l.test(i)) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (l *loop) results() []any {
	l.spend(len(l.items), stepCost/4)
	results := make([]any, len(l.items))
	for i := range l.items {
		results[i] = l.at(i)
	}
	return results
}

func (l *loop) group() any {
	l.spend(1, objectCost)
	groups := map[string]any{}
	for i, item := range l.items {
		key := l.text(l.at(i))
		l.spend(1, stepCost+len(key))
		group, _ := groups[key].([]any)
		groups[key] = append(group, item)
	}
	return groups
}

func (l *loop) reduce() any {
	var acc any
	start := 0
	if len(l.rest) > 0 {
		acc = l.rest[0]
	} else if len(l.items) > 0 {
		acc, start = l.items[0], 1
	}
	for i := start; i < len(l.items); i++ {
		l.turn.acc = acc
		acc = l.at(i)
	}
	return acc
}
