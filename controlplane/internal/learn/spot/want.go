package spot

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
)

// want is a cell, with each thing that it may mean. Its text is "" if it is no scalar.
type want struct {
	text, folded string
	// isText is set if it may be a text as the page has it.
	isText, isLink bool
	number         *big.Rat
	truth          *bool
	// moment is set for a date, with the layout that it was written in.
	moment time.Time
	layout string
}

var (
	plainNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d{0,39})(?:\.\d{1,40})?(?:[eE][-+]?\d\d?)?$`)
	linkLike    = regexp.MustCompile(`(?i)^(?:https?://|\.{0,2}/|\?\S+=)|^[^\s/]*[a-z][^\s/]*/\S*$|\.[a-z][a-z\d]{1,4}(?:[?#]\S*)?$`)
	layouts     = []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", "2006-01-02T15:04Z07:00"}
)

func wantOf(cell draft.Cell) (w want) {
	switch value := cell.Value.(type) {
	case bool:
		w.text, w.truth = strconv.FormatBool(value), &value
	case string:
		w.text, w.isText = strings.TrimSpace(value), true
		w.isLink = strings.ContainsAny(w.text, "/?.") && linkLike.MatchString(w.text)
		w.moment, w.layout = momentOf(w.text)
		if !cell.Typed && !strings.ContainsAny(w.text, "eE") {
			w.number = numberOf(w.text)
		}
		if !cell.Typed && (w.text == "true" || w.text == "false") {
			w.truth = new(w.text == "true")
		}
	default:
		if w.number = numberOf(scalarText(value)); w.number != nil {
			w.text = scalarText(value)
		}
	}
	w.folded = Fold(w.text)
	return w
}

func scalarText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case json.Number:
		return value.String()
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case int:
		return strconv.Itoa(value)
	case int64:
		return strconv.FormatInt(value, 10)
	}
	return ""
}

func numberOf(text string) *big.Rat {
	if !plainNumber.MatchString(text) {
		return nil
	}
	number, _ := new(big.Rat).SetString(text)
	return number
}

func momentOf(text string) (time.Time, string) {
	if len(text) >= len(time.DateOnly) && text[4] == '-' {
		for _, layout := range layouts {
			if moment, err := time.Parse(layout, text); err == nil {
				return moment, layout
			}
		}
	}
	return time.Time{}, ""
}

// Same reports whether a field's value is the one that was wanted. A relative link is the same as an
// absolute one that ends with it, and a cell with no value as a blank.
func Same(want draft.Cell, got any) bool {
	switch value := want.Value.(type) {
	case []any:
		list, _ := got.([]any)
		filled := func(all []any) []any { return slices.DeleteFunc(slices.Clone(all), IsBlank) }
		return (list != nil || IsBlank(got)) && slices.EqualFunc(filled(value), filled(list), func(a, b any) bool {
			return Same(draft.Cell{Value: a, Typed: want.Typed}, b)
		})
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, inner := range value {
			ok = ok && Same(draft.Cell{Value: inner, Typed: want.Typed}, object[name])
		}
		return ok
	}
	if IsBlank(want.Value) {
		return IsBlank(got)
	}
	if text, ok := want.Value.(string); ok && got == text {
		return true
	}
	return wantOf(want).is(got)
}

// IsBlank reports whether a value is none: null, white space or an empty list.
func IsBlank(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value) == ""
	case []any:
		return len(value) == 0
	}
	return value == nil
}

func (w want) is(got any) bool {
	switch got := got.(type) {
	case bool:
		return w.truth != nil && *w.truth == got
	case string:
		return w.isText && (Fold(got) == w.folded || w.isLink && w.isLinkTo(got) || w.layout != "" && w.isMoment(got))
	}
	number := numberOf(scalarText(got))
	return number != nil && w.number != nil && number.Cmp(w.number) == 0
}

// isMoment takes a time that was wanted with no offset for the time on the page's clock.
func (w want) isMoment(text string) bool {
	moment, layout := momentOf(text)
	if layout == "" || layout == time.DateOnly || w.layout == time.DateOnly {
		return false
	} else if strings.Contains(w.layout, "Z") {
		return strings.Contains(layout, "Z") && moment.Equal(w.moment)
	}
	return moment.Format(time.DateTime) == w.moment.Format(time.DateTime)
}

func (w want) isLinkTo(link string) bool {
	if !strings.Contains(w.text, "#") {
		link, _, _ = strings.Cut(link, "#")
	}
	wanted, got := foldLink(w.text), foldLink(link)
	scheme, rest, ok := strings.Cut(got, "://")
	if !ok || scheme != "http" && scheme != "https" {
		return false
	}
	target := rest[max(strings.IndexByte(rest, '/'), 0):]
	switch {
	case strings.HasPrefix(wanted, "http://"), strings.HasPrefix(wanted, "https://"):
		return got == wanted || target == "/" && got == wanted+"/"
	case strings.HasPrefix(wanted, "//"):
		return rest == wanted[2:]
	case strings.HasPrefix(wanted, "/"):
		return target == wanted
	case strings.HasPrefix(wanted, "?"):
		return strings.HasSuffix(target, wanted)
	}
	for strings.HasPrefix(wanted, "../") || strings.HasPrefix(wanted, "./") {
		_, wanted, _ = strings.Cut(wanted, "/")
	}
	return strings.HasSuffix(target, "/"+wanted)
}
