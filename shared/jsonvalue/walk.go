package jsonvalue

// MapLeaves copies a JSON value, passing all but its lists and objects through change.
func MapLeaves(value any, change func(any) any) any {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = MapLeaves(item, change)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = MapLeaves(member, change)
		}
		return object
	}
	return change(value)
}

// MapStrings copies a JSON value, passing the strings at any depth through change.
func MapStrings(value any, change func(string) string) any {
	return MapLeaves(value, func(leaf any) any {
		if s, ok := leaf.(string); ok {
			return change(s)
		}
		return leaf
	})
}
