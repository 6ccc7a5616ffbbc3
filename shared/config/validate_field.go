package config

// This file checks one field, and the expressions among a set of them.

import (
	"encoding/json"
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/shared/date"
	"github.com/trawl/trawl/shared/expression"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/number"
	"github.com/trawl/trawl/shared/selector"
)

// maxNesting bounds how deep fields may be within fields.
const maxNesting = 8

// unlessVariable leaves a text that holds a reference to be checked when a job is made.
func unlessVariable(check func(string) error, text string) error {
	if text == "" || strings.Contains(text, "${") {
		return nil
	}
	return check(text)
}

func (f *Field) validate(in Syntax, depth int, faults *fault.List) {
	f.validateFinding(in, faults)
	f.validateShaping(faults)
	switch {
	case f.Fields == nil:
		return
	case depth == maxNesting:
		faults.Add("fields", "may be nested at most %d deep", maxNesting)
		return
	case f.As != "" && f.As != AsJSON:
		faults.Add("as", `a field with fields is an object; only "json" can come before that`)
	case in == InHTML && f.As == "" && !f.IsComputed():
		refuse(faults, *f, `is for a value, and this field's are its fields; put it on one of them, or add "as": "json"`, "attribute", "regex", "expr")
	}
	nested := namedFields("fields", f.Fields)
	for _, inner := range nested {
		under(faults, inner.path, func(faults *fault.List) { inner.validate(f.NestedSyntax(in), depth+1, faults) })
	}
	validateExpressions(nested, fieldSet{names: sortedKeys(f.Fields)}, faults)
}

func (f namedField) validate(in Syntax, depth int, faults *fault.List) {
	if strings.TrimSpace(f.name) == "" {
		faults.Add("", "a field needs a name")
	}
	f.Field.validate(in, depth, faults)
}

func (f *Field) validateFinding(in Syntax, faults *fault.List) {
	report(faults, "selector", unlessVariable(in.Check, f.Selector))
	report(faults, "xpath", unlessVariable(selector.CheckXPath, f.XPath))
	ways := slices.DeleteFunc(givenKeys(*f), func(key string) bool { return key != "selector" && key != "xpath" && key != "label" })
	switch {
	case len(ways) > 1:
		faults.Add(ways[1], "finds the value, as %s does; keep one", ways[0])
	case in == InJSON && f.XPath != "":
		faults.Add("xpath", "is for HTML and XML; this step reads JSON, where the selector is the path of the value")
	case strings.ContainsAny(f.Attribute, " \t\r\n\"'<>/=[]()"):
		faults.Add("attribute", `must be "text", "html" or one attribute's name, like "href"`)
	}
}

func (f *Field) validateShaping(faults *fault.List) {
	if _, err := regexp.Compile(f.Regex); err != nil {
		faults.Add("regex", "is not a regular expression in RE2's syntax: %s", regexFault(err))
	}
	switch f.As {
	case AsDate, AsDateTime:
	case AsInteger, AsNumber, AsPrice, AsCurrency:
		refuse(faults, *f, `is for "as": "date" or "datetime"`, "format", "timezone")
	default:
		if f.As == "" && slices.Contains(typeNames, f.Format) {
			faults.Add("format", `says how a date is written; did you mean "as": %q?`, f.Format)
			return
		}
		refuse(faults, *f, `says how a number or a date is written; add "as", like "number" or "date"`, "locale", "format", "timezone")
	}
	report(faults, "locale", unlessVariable(number.CheckLocale, f.Locale))
	report(faults, "format", unlessVariable(date.CheckFormat, f.Format))
	if _, err := time.LoadLocation(f.Timezone); err != nil || f.Timezone == "Local" {
		faults.Add("timezone", `%q is not a time zone; write it like "Europe/Berlin"`, f.Timezone)
	}
	if f.Required && f.Default != nil {
		faults.Add("required", "has no effect on a field with a default; keep one")
	}
	if f.Default != nil && f.Expr == "" {
		f.validateDefault(faults)
	}
}

var typeNames = []string{AsText, AsInteger, AsNumber, AsPrice, AsCurrency, AsDate, AsDateTime, AsBoolean, AsURL, AsMarkdown, AsJSON}

// regexFault words an error of regexp.Compile, and names what other engines have and RE2 lacks.
func regexFault(err error) string {
	var bad *syntax.Error
	if errors.As(err, &bad) {
		switch {
		case lookaround.MatchString(bad.Expr):
			return "RE2 has no lookahead or lookbehind; match the text around the value, and put the value in a group"
		case backreference.MatchString(bad.Expr):
			return "RE2 has no backreferences"
		}
	}
	return strings.TrimPrefix(err.Error(), "error parsing regexp: ")
}

var (
	lookaround    = regexp.MustCompile(`^\(\?<?[=!]`)
	backreference = regexp.MustCompile(`^(?:\\[1-9kg]|\(\?P=?$)`)
)

// validateDefault holds the default to the field's type, since it is stored as it is written.
func (f *Field) validateDefault(faults *fault.List) {
	values := []any{f.Default}
	if list, ok := f.Default.([]any); ok && f.IsArray() {
		values = list
	} else if f.IsArray() {
		faults.Add("default", "must be a list, since the field is an array")
		return
	}
	for _, value := range values {
		if want, ok := fitsType(value, f.As); !ok && value != nil {
			faults.Add("default", `must be %s, since the field has "as": %q; leave it out to get null`, want, f.As)
			return
		}
	}
}

// fitsType reports whether a JSON value is of a field's type, and says what is.
func fitsType(value any, as string) (want string, ok bool) {
	text, isText := value.(string)
	digits, isNumber := value.(json.Number)
	parses := func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil || strings.Contains(text, "${")
	}
	switch as {
	case AsInteger:
		return "a whole number", isNumber && !strings.ContainsAny(digits.String(), ".eE")
	case AsNumber, AsPrice:
		return "a number", isNumber
	case AsBoolean:
		_, ok = value.(bool)
		return "true or false", ok
	case AsDate:
		return `a date like "2024-07-15"`, parses(time.DateOnly)
	case AsDateTime:
		return `a time like "2024-07-15T09:30:00Z"`, parses(time.RFC3339) || parses("2006-01-02T15:04:05")
	case AsText, AsCurrency, AsURL, AsMarkdown:
		return "text", isText
	}
	return "", true
}

// variables returns the names that an expression may use, or nil if only the site knows them.
func (f fieldSet) variables() []string {
	if f.open {
		return nil
	}
	return slices.Concat(BuiltinVariables, f.names)
}

// validateExpressions checks those of some fields, which may use the known ones but not each other in a circle.
func validateExpressions(fields []namedField, known fieldSet, faults *fault.List) {
	uses := map[string][]string{}
	for _, f := range fields {
		if f.Expr == "" {
			continue
		}
		program, err := expression.Compile(f.Expr, known.variables())
		if report(faults, f.path+".expr", err); err == nil {
			uses[f.name] = slices.DeleteFunc(slices.Clone(program.Names()), func(name string) bool {
				return name == f.name || name == VarValue && !f.IsComputed()
			})
		}
	}
	for _, f := range fields {
		reached := map[string]bool{}
		for next := slices.Clone(uses[f.name]); len(next) > 0; next = next[1:] {
			if !reached[next[0]] {
				reached[next[0]], next = true, append(next, uses[next[0]]...)
			}
		}
		if reached[f.name] {
			faults.Add(f.path+".expr", "uses a field whose expression needs this one first")
			return
		}
	}
}

// countFields counts fields and those within them.
func countFields(fields map[string]Field) int {
	n := len(fields)
	for _, f := range fields {
		n += countFields(f.Fields)
	}
	return n
}
