package export

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// maxFields bounds the columns made of metadata, whose names may come from a crawled site. The
// column "metadata" has them all.
const maxFields = 500

// survey finds the fields of records' metadata, in the order that they first appear.
type survey struct {
	fields []*field
	byName map[string]*field
}

// narrowestFirst are the types that a field may have besides kindText.
var narrowestFirst = []kind{kindBool, kindInt, kindFloat, kindTexts}

// field notes whether a field has had a value, and the types that all of its values fit.
type field struct {
	name   string
	filled bool
	kinds  []kind
}

func (s *survey) add(object string) {
	parsed := gjson.Parse(object)
	if !parsed.IsObject() {
		return
	}
	for name, value := range parsed.ForEach {
		f := s.byName[name.Str]
		if f == nil && len(s.fields) < maxFields {
			f = &field{name: strings.Clone(name.Str), kinds: slices.Clone(narrowestFirst)}
			s.fields, s.byName[f.name] = append(s.fields, f), f
		}
		if f != nil && value.Type != gjson.Null {
			f.filled = true
			f.kinds = slices.DeleteFunc(f.kinds, func(k kind) bool { return !fits(k, value) })
		}
	}
}

// kind returns the narrowest type that loses nothing of any value. A string is never taken for a
// number: "007" may be a code.
func (f *field) kind() kind {
	if !f.filled || len(f.kinds) == 0 {
		return kindText
	}
	return f.kinds[0]
}

func fits(k kind, value gjson.Result) bool {
	switch k {
	case kindBool:
		return value.IsBool()
	case kindInt:
		_, err := strconv.ParseInt(value.Raw, 10, 64)
		return err == nil
	case kindFloat:
		return value.Type == gjson.Number && keepsDigits(value)
	case kindTexts:
		for _, item := range value.ForEach {
			if item.Type != gjson.String {
				return false
			}
		}
		return value.IsArray()
	default:
		return true
	}
}

// keepsDigits reports whether a number is the same after a round trip through a double.
func keepsDigits(number gjson.Result) bool {
	const alwaysKept, precision = 15, 256
	if len(number.Raw) <= alwaysKept && !strings.ContainsAny(number.Raw, "eE") {
		return true
	}
	written, _, writtenErr := big.ParseFloat(number.Raw, 10, precision, big.ToNearestEven)
	kept, _, keptErr := big.ParseFloat(strconv.FormatFloat(number.Num, 'g', -1, 64), 10, precision, big.ToNearestEven)
	return writtenErr == nil && keptErr == nil && written.Cmp(kept) == 0
}
