package urllist

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

func isObject(text string) bool {
	rest, ok := strings.CutPrefix(text, "{")
	return ok && strings.HasPrefix(strings.TrimLeft(rest, " \t"), `"`)
}

// jsonLines reads a JSON value from each line.
type jsonLines struct {
	lines   *lines
	objects objects
}

func (j *jsonLines) next() (Row, error) {
	next, err := j.lines.take()
	if err != nil {
		return Row{}, err
	}
	next.text = trimLine(next.text)
	return j.objects.row(next)
}

// objects turns JSON values into rows. The first object that has a URL settles which key holds it.
type objects struct {
	asked string
	// key is "" until it is settled.
	key     string
	compact bytes.Buffer
	members []member
}

// member has a key's name, and as JSON its value and the two together.
type member struct{ name, value, text string }

func (o *objects) row(value line) (Row, error) {
	if value.cut {
		return badRow(value.number, value.text, ErrLongRow), nil
	}
	o.compact.Reset()
	if err := json.Compact(&o.compact, []byte(value.text)); err != nil && json.Compact(&o.compact, withoutNaN(value.text)) != nil {
		return badRow(value.number, value.text, fmt.Errorf("%w: %w", ErrSyntax, err)), nil
	}
	text := o.compact.String()
	if text[0] == '"' {
		return rowOf(value.number, trim(stringOf(text)), ""), nil
	} else if text[0] != '{' {
		return badRow(value.number, text, ErrNoURL), nil
	}
	o.split(text)
	at, err := o.findURL()
	if err != nil {
		return Row{}, err
	}
	if at < 0 && slices.ContainsFunc(o.members, func(m member) bool { return m.name == "urls" && m.value[0] == '[' }) {
		return badRow(value.number, text, ErrOptions), nil
	}
	if at < 0 || trim(stringOf(o.members[at].value)) == "" {
		return badRow(value.number, text, ErrNoURL), nil
	}
	var others []string
	for i, m := range o.members {
		if i != at {
			others = append(others, m.text)
		}
	}
	metadata := ""
	if len(others) > 0 {
		metadata = "{" + strings.Join(others, ",") + "}"
	}
	return rowOf(value.number, trim(stringOf(o.members[at].value)), metadata), nil
}

var stringOrNaN = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// withoutNaN puts null for the words that Python writes for a missing number.
func withoutNaN(text string) []byte {
	return stringOrNaN.ReplaceAllFunc([]byte(text), func(found []byte) []byte {
		if found[0] == '"' {
			return found
		}
		return []byte("null")
	})
}

// findURL returns the index of the member that has the URL, or -1.
func (o *objects) findURL() (int, error) {
	if o.key != "" {
		at := slices.IndexFunc(o.members, func(m member) bool { return m.name == o.key })
		if at < 0 {
			at = slices.IndexFunc(o.members, func(m member) bool {
				return strings.EqualFold(m.name, o.key) || o.asked == "" && rankOf(m.name) == exact
			})
		}
		return at, nil
	}
	columns := make([]column, len(o.members))
	for i, m := range o.members {
		columns[i] = column{key: m.name, name: m.name}
		if m.value[0] == '"' {
			columns[i].sample = stringOf(m.value)
		} else if m.value != "null" { // "links": 12 holds no URL, whatever its name
			columns[i].name = ""
		}
	}
	at, err := choose(columns, o.asked)
	if err == nil && at >= 0 && (o.asked != "" || isURL(columns[at].sample)) {
		o.key = columns[at].key
	}
	return at, err
}

// split finds the members of a valid, compact object. Decoding it would cost several times as
// much, and lose the order of its keys.
func (o *objects) split(object string) {
	o.members = o.members[:0]
	var scan scanner
	start, colon := 1, 0
	for i := 1; i < len(object); i++ {
		c := object[i]
		switch outside := scan.isOutside(); {
		case outside && c == ':':
			colon = i
		case outside && (c == ',' || c == '}') && i > start:
			o.members = append(o.members, member{stringOf(object[start:colon]), object[colon+1 : i], object[start:i]})
			start = i + 1
		}
		scan.step(c)
	}
}

// stringOf returns the text of a valid JSON string, or "" for any other value.
func stringOf(value string) (text string) {
	if value[0] == '"' && !strings.Contains(value, `\`) {
		return value[1 : len(value)-1]
	}
	_ = json.Unmarshal([]byte(value), &text)
	return text
}
