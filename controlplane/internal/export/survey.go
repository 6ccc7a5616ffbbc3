package export

import (
	"math/big"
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

// field notes whether a field has had a value, and the types that some value does not fit.
type field struct {
	name                                string
	filled                              bool
	notBool, notInt, notFloat, notTexts bool
}

func (s *survey) add(object string) {
	if s.byName == nil {
		s.byName = map[string]*field{}
	}
	parsed := gjson.Parse(object)
	if !parsed.IsObject() {
		return
	}
	for name, value := range parsed.ForEach {
		f := s.byName[name.Str]
		if f == nil && len(s.fields) < maxFields {
			f = &field{name: strings.Clone(name.Str)}
			s.fields, s.byName[f.name] = append(s.fields, f), f
		}
		if f != nil && value.Type != gjson.Null {
			f.filled = true
			f.notBool = f.notBool || !fits(kindBool, value)
			f.notInt = f.notInt || !fits(kindInt, value)
			f.notFloat = f.notFloat || !fits(kindFloat, value)
			f.notTexts = f.notTexts || !fits(kindTexts, value)
		}
	}
}

// kind returns the narrowest type that loses nothing of any value. A string is never taken for a
// number: "007" may be a code.
func (f *field) kind() kind {
	switch {
	case !f.filled:
		return kindText
	case !f.notBool:
		return kindBool
	case !f.notInt:
		return kindInt
	case !f.notFloat:
		return kindFloat
	case !f.notTexts:
		return kindTexts
	}
	return kindText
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
