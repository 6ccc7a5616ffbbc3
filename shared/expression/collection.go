package expression

import "slices"

func get(r *run, _ string, args []any) any {
	if args[0] == nil {
		return nil
	}
	value, _ := r.member(args[0], args[1])
	return value
}

// entries is keys, values and toPairs.
func entries(r *run, name string, args []any) any {
	object, list := as[map[string]any](name, args[0]), []any{}
	for _, key := range r.keys(object) {
		switch name {
		case "keys":
			list = append(list, key)
		case "values":
			list = append(list, object[key])
		default:
			list = append(list, []any{key, object[key]})
		}
	}
	return list
}

func fromPairs(r *run, name string, args []any) any {
	r.spend(1, objectCost)
	object := map[string]any{}
	for _, item := range as[[]any](name, args[0]) {
		pair := as[[]any](name, item)
		if len(pair) != 2 {
			fail("%s needs pairs, not a list of %d", name, len(pair))
		}
		key := r.text(pair[0])
		r.spend(1, stepCost+len(key))
		object[key] = pair[1]
	}
	return object
}

func merge(r *run, name string, args []any) any {
	r.spend(1, objectCost)
	merged := map[string]any{}
	for _, arg := range args {
		object := as[map[string]any](name, arg)
		for _, key := range r.keys(object) {
			merged[key] = object[key]
		}
	}
	return merged
}

func concat(r *run, name string, args []any) any {
	joined := []any{}
	for _, arg := range args {
		list := as[[]any](name, arg)
		r.spend(len(list), stepCost/2)
		joined = append(joined, list...)
	}
	return joined
}

func reverse(r *run, name string, args []any) any {
	list := as[[]any](name, concat(r, name, args))
	slices.Reverse(list)
	return list
}

func uniq(r *run, name string, args []any) any {
	type identity struct{ kind, text string }
	seen, kept := map[identity]bool{}, []any{}
	for _, item := range as[[]any](name, args[0]) {
		value := item
		if isNumber(item) {
			value = r.number(name, item) // so that 1.0 is 1
		}
		id := identity{kind(value), r.text(value)}
		if r.spend(1, stepCost+len(id.text)); !seen[id] {
			seen[id], kept = true, append(kept, item)
		}
	}
	return kept
}

func (r *run) flatten(into, list []any, depth int) []any {
	for _, item := range list {
		r.descend(depth)
		if inner, ok := item.([]any); ok {
			into = r.flatten(into, inner, depth+1)
		} else {
			into = append(into, item)
		}
	}
	return into
}

// sorted orders items by their keys, keeping the order of equals. order may hold "asc" or "desc".
func (r *run) sorted(name string, items, keys, order []any) []any {
	direction := 1
	if len(order) > 0 && order[0] == "desc" {
		direction = -1
	} else if len(order) > 0 && order[0] != "asc" {
		fail(`the order of %s is "asc" or "desc"`, name)
	}
	r.spend(len(items), stepCost)
	places := make([]int, len(items))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(i, j int) int {
		r.spend(1, stepCost/8)
		if order := r.compare(name, keys[i], keys[j]); order != 0 {
			return direction * order
		}
		return i - j
	})
	result := make([]any, len(items))
	for i, place := range places {
		result[i] = items[place]
	}
	return result
}
