package mend

// This file writes the repairs into the config's own text.

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
)

// rewrite returns a config's text with the keys in which two versions of its steps differ.
func rewrite(text string, old, now []config.Step) (string, []Change) {
	var e editor
	root := membersOf(gjson.Parse(config.ToJSON([]byte(text))))
	for i, m := range root {
		if m.key != "steps" {
			continue
		}
		var steps []string
		for n, step := range gjson.Parse(m.raw).Array() {
			steps = append(steps, e.merge(fault.Index("steps", n), step, gjson.Parse(draft.JSON(old[n])), gjson.Parse(draft.JSON(now[n]))))
		}
		root[i].raw = "[" + strings.Join(steps, ",") + "]"
	}
	return objectOf(root), e.changes
}

type editor struct{ changes []Change }

type member struct{ key, raw string }

// merge returns a value as it was written, with what differs between its old and its new meaning.
func (e *editor) merge(path string, written, old, now gjson.Result) string {
	before, after := membersOf(old), membersOf(now)
	switch {
	case old.Raw == now.Raw:
		return written.Raw
	case !now.IsObject() || written.Exists() && !written.IsObject():
		raw := now.Raw
		if len(after) == 1 && after[0].key == "selector" { // a field that was just its selector stays so
			raw = after[0].raw
		}
		e.changes = append(e.changes, Change{Path: path, Old: written.Raw, New: raw})
		return raw
	}
	members := membersOf(written)
	var keys []string
	for _, m := range slices.Concat(members, after) {
		keys = addNew(keys, m.key)
	}
	var merged []member
	for _, key := range keys {
		if raw := e.merge(fault.Key(path, key), valueOf(members, key), valueOf(before, key), valueOf(after, key)); raw != "" {
			merged = append(merged, member{key, raw})
		}
	}
	return objectOf(merged)
}

func membersOf(object gjson.Result) (members []member) {
	if object.IsObject() {
		for key, value := range object.ForEach {
			members = append(members, member{key.Str, value.Raw})
		}
	}
	return members
}

func valueOf(members []member, key string) gjson.Result {
	if i := slices.IndexFunc(members, func(m member) bool { return m.key == key }); i >= 0 {
		return gjson.Parse(members[i].raw)
	}
	return gjson.Result{}
}

func objectOf(members []member) string {
	parts := make([]string, len(members))
	for i, m := range members {
		parts[i] = draft.JSON(m.key) + ":" + m.raw
	}
	return "{" + strings.Join(parts, ",") + "}"
}
