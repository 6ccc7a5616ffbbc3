package pointing

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
)

// object is JSON whose edits keep the order of its keys, since that is the order of the columns.
// A path is keys and indexes joined by dots. A column's name may hold a dot, so it is never part of one.
type object string

// member is a key and its JSON. In a list, the key is the index.
type member struct{ key, value string }

func (o object) get(path string) gjson.Result { return gjson.Get(string(o), path) }

// set gives a member of the object or the list at a path a value, and makes the objects that lead there.
func (o *object) set(path, key string, value any) {
	*o = object(changed(string(*o), path, func(members []member) []member { return with(members, key, draft.JSON(value)) }))
}

// remove takes a member out, and with it the objects that this leaves empty.
func (o *object) remove(path, key string) {
	*o = object(changed(string(*o), path, func(members []member) []member { return with(members, key, "") }))
}

func (o *object) rename(path, from, to string) {
	*o = object(changed(string(*o), path, func(members []member) []member {
		for i := range members {
			if members[i].key == from {
				members[i].key = to
			}
		}
		return members
	}))
}

// with returns members in which a key has a value, or is left out if that is "".
func with(members []member, key, value string) []member {
	at := slices.IndexFunc(members, func(m member) bool { return m.key == key })
	if at < 0 {
		at, members = len(members), append(members, member{key: key})
	}
	if members[at].value = value; value == "" {
		return slices.Delete(members, at, at+1)
	}
	return members
}

// changed returns JSON with the members at a path changed, or "" if it has none left.
func changed(text, path string, change func([]member) []member) string {
	value := gjson.Parse(text)
	var members []member
	if value.IsObject() || value.IsArray() {
		for key, inner := range value.ForEach {
			if value.IsArray() {
				key.Str = strconv.Itoa(len(members))
			}
			members = append(members, member{key.Str, inner.Raw})
		}
	}
	if key, rest, _ := strings.Cut(path, "."); path == "" {
		members = change(members)
	} else {
		members = with(members, key, changed(value.Get(key).Raw, rest, change))
	}
	parts := make([]string, len(members))
	for i, m := range members {
		if parts[i] = m.value; !value.IsArray() {
			parts[i] = draft.JSON(m.key) + ":" + m.value
		}
	}
	switch {
	case len(parts) == 0:
		return ""
	case value.IsArray():
		return "[" + strings.Join(parts, ",") + "]"
	}
	return "{" + strings.Join(parts, ",") + "}"
}
