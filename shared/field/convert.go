package field

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/date"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/number"
)

// evidence is what may show how a field's numbers or dates are written.
type evidence struct {
	own, others []string
	machine     bool
}

func isNumeric(as string) bool {
	return as == config.AsInteger || as == config.AsNumber || as == config.AsPrice || as == config.AsCurrency
}

func isDate(as string) bool { return as == config.AsDate || as == config.AsDateTime }

var (
	errNotScalar = errors.New("it is a list or an object")
	errNoLink    = errors.New("it is no link")
	// jsonNumbers reads JSON's own numbers, whatever the field's locale.
	jsonNumbers = number.Settings{Locale: "en", Machine: true}
)

// converter returns what gives the field's type to a value that is not blank.
func (f *Field) converter(pg *Page, seen evidence) func(value any) (any, error) {
	fromText := f.textConverter(pg, seen)
	return func(value any) (any, error) {
		switch value := value.(type) {
		case string:
			return fromText(value)
		case json.Number:
			switch f.As {
			case config.AsInteger:
				return number.NewReader(jsonNumbers, nil, nil).Integer(value.String())
			case config.AsNumber, config.AsPrice:
				return value, nil
			}
		case Row, []any:
			if f.As != config.AsJSON && f.As != config.AsText {
				return nil, errNotScalar
			}
		}
		if f.As == config.AsJSON {
			return value, nil
		}
		return fromText(textOf(value))
	}
}

func (f *Field) textConverter(pg *Page, seen evidence) func(text string) (any, error) {
	var (
		numbers *number.Reader
		dates   *date.Reader
	)
	if isNumeric(f.As) {
		numbers = number.NewReader(number.Settings{Locale: f.Locale, PageLanguage: pg.Language(), Machine: seen.machine}, seen.own, seen.others)
	} else if isDate(f.As) {
		settings := date.Settings{Locale: f.Locale, Format: f.Format, Zone: f.zone, PageLanguage: pg.Language(), Machine: seen.machine}
		dates = date.NewReader(settings, seen.own, seen.others)
	}
	return func(text string) (any, error) {
		switch f.As {
		case config.AsInteger:
			return numbers.Integer(text)
		case config.AsNumber:
			return numbers.Number(text)
		case config.AsPrice:
			return numbers.Price(text)
		case config.AsCurrency:
			return numbers.Currency(text)
		case config.AsDate:
			return dates.Date(text)
		case config.AsDateTime:
			return dates.DateTime(text)
		case config.AsBoolean:
			return number.Boolean(text)
		case config.AsURL:
			return link(pg, text)
		case config.AsMarkdown:
			return strings.TrimSpace(pg.Markdown(pg.Mask(text))), nil // a secret could not be found again once it is escaped
		case config.AsJSON:
			return jsonvalue.Embedded(text)
		}
		return text, nil
	}
}

// notALink matches words, which would resolve to a page that is not there, and what only looks like a link.
var notALink = regexp.MustCompile(`(?i)^(?:[^/?.:]*|[^/?]*[.:](?:\s[^/?]*)?|[^/?.]*\s[^.]*|[\d.,:]+|n/a|(?:javascript|data):.*)$`)

// linkAfterWords matches an address in a sentence, without the sentence's punctuation.
var linkAfterWords = regexp.MustCompile(`(?i)^[^/]*?[\s(:]((?:https?://|www\.)(?:[^\s<>"()]|\([^\s()]*\))*(?:[^\s<>"().,;:!?']|\([^\s()]*\)))`)

func link(pg *Page, text string) (string, error) {
	if m := linkAfterWords.FindStringSubmatch(text); m != nil {
		text = m[1]
	}
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "www.") {
		text = "//" + text
	}
	if absolute := pg.Absolute(text); !notALink.MatchString(text) && strings.Contains(absolute, ":") {
		return absolute, nil
	}
	return "", errNoLink
}
