package config

import (
	"strings"

	"github.com/trawl/trawl/shared/selector"
)

// Field finds a value and then shapes it, by its keys in their order here. A config may give just the selector.
type Field struct {
	// Selector is CSS in HTML and XML, and a path in JSON. A field has at most one of these three.
	Selector string `json:"selector,omitempty" refs:"selector"`
	XPath    string `json:"xpath,omitempty" refs:"selector"`
	Label    string `json:"label,omitempty" refs:"selector"`
	// Attribute is "text" (the default), "html", or the name of an attribute.
	Attribute string `json:"attribute,omitempty"`
	// Type is "array" for every match; the default is the first.
	Type  string `json:"type,omitempty" oneof:"single array"`
	Regex string `json:"regex,omitempty" refs:"literal"`

	As string `json:"as,omitempty" oneof:"text integer number price currency date datetime boolean url markdown json"`
	// These settle what As would find ambiguous.
	Locale   string `json:"locale,omitempty"`
	Format   string `json:"format,omitempty"`
	Timezone string `json:"timezone,omitempty"`

	Expr string `json:"expr,omitempty" refs:"literal"`
	// Default is a JSON value, as package jsonvalue reads it.
	Default  any              `json:"default,omitempty" refs:"selector"`
	Fields   map[string]Field `json:"fields,omitempty"`
	Required bool             `json:"required,omitempty"`
}

// The values of As.
const (
	AsText     = "text"
	AsInteger  = "integer"
	AsNumber   = "number"
	AsPrice    = "price"
	AsCurrency = "currency"
	AsDate     = "date"
	AsDateTime = "datetime"
	AsBoolean  = "boolean"
	AsURL      = "url"
	AsMarkdown = "markdown"
	AsJSON     = "json"
)

// IsArray reports whether the field takes every match.
func (f *Field) IsArray() bool { return f.Type == "array" }

// IsComputed reports whether the field reads nothing from the page, and is only its Expr or its Default.
func (f *Field) IsComputed() bool {
	return f.Selector+f.XPath+f.Label+f.Attribute+f.Regex == "" && (f.Expr != "" || f.Default != nil)
}

// IsLink reports whether the field's value is sure to be a link.
func (f *Field) IsLink() bool {
	href := strings.EqualFold(f.Attribute, "href") || strings.HasSuffix(f.XPath, "@href")
	return f.As == AsURL && !strings.EqualFold(f.Attribute, "src") || href && f.As+f.Regex == "" && f.Fields == nil
}

// Syntax is what a selector is written for.
type Syntax int

const (
	// InHTML is CSS, for HTML and XML.
	InHTML Syntax = iota
	// InJSON is a path.
	InJSON
	// InEither is for the fields within a JSON value, which may be an object or a string of HTML.
	InEither
)

// Check says what is wrong with a selector, if anything.
func (in Syntax) Check(text string) error {
	if in == InHTML {
		return selector.CheckCSS(text)
	} else if in == InEither && selector.CheckCSS(text) == nil {
		return nil
	}
	return selector.CheckPath(text)
}

// NestedSyntax returns that of the field's own fields, given its own.
func (f *Field) NestedSyntax(in Syntax) Syntax {
	if in == InHTML && f.As != AsJSON && f.Expr == "" {
		return InHTML
	}
	return InEither
}

// The variables that every expression has, besides the item's fields.
const (
	VarValue   = "value"
	VarURL     = "url"
	VarPageURL = "page_url"
	VarHeaders = "headers"
	VarItem    = "item"
)

// BuiltinVariables lists them.
var BuiltinVariables = []string{VarValue, VarURL, VarPageURL, VarHeaders, VarItem}
