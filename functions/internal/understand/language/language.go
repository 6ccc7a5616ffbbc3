// Package language names a page's language: the one that it declares, unless it declares none or
// plainly a wrong one, and then the one that a sample of its text is in. The cost does not grow with the text.
package language

import (
	"cmp"
	"strings"

	"golang.org/x/text/language"
)

// maxDeclared is how much of a declaration is read, in bytes.
const maxDeclared = 64

// Of returns a primary language subtag in lower case, such as "de", or "" if it is unsure.
// declared is a tag, a locale or a list of them, as a page or a header wrote it. text is the
// page's main text, and whole is all that it shows.
func Of(declared, text, whole string) string {
	for tag := range strings.FieldsFuncSeq(declared[:min(len(declared), maxDeclared)], isSeparator) {
		if code := primary(tag); code != "" {
			return cmp.Or(overrule(code, text, whole), code)
		}
	}
	return detect(text)
}

// Tag is Of with the region, as in "en-GB", if one is declared for the language that the text is in.
func Tag(declared, text string) string {
	code := Of(declared, text, text)
	for tag := range strings.FieldsFuncSeq(declared[:min(len(declared), maxDeclared)], isSeparator) {
		if region, sure := language.Make(strings.ReplaceAll(tag, "_", "-")).Region(); code != "" && primary(tag) == code && sure == language.Exact {
			return code + "-" + region.String()
		}
	}
	return code
}

func isSeparator(c rune) bool { return c <= ' ' || c == ',' || c == '"' || c == '\'' }

// aliases holds what pages write for a language in place of its code: its name, a withdrawn code, or
// its country's code where that is no language's.
var aliases = map[string]string{
	"english": "en", "german": "de", "deutsch": "de", "french": "fr", "spanish": "es", "indonesian": "id",
	"in": "id", "iw": "he", "ji": "yi", "mo": "ro", "cmn": "zh", "pes": "fa", "ydd": "yi",
	"jp": "ja", "cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "ua": "uk", "vn": "vi", "us": "en",
}

// primary returns the shortest code of the language that tag names, or "".
func primary(tag string) string {
	if end := strings.IndexAny(tag, "-_;.@"); end >= 0 {
		tag = tag[:end]
	}
	tag = strings.ToLower(tag)
	tag = cmp.Or(aliases[tag], tag)
	switch tag {
	case "und", "mul", "mis", "zxx", "utf", "iso", "all", "nil": // registered or not, these name no language here
		return ""
	}
	parsed, err := language.Deprecated.Parse(tag)
	if len(tag) > 3 || err != nil {
		return ""
	}
	base, _, _ := parsed.Raw()
	return cmp.Or(bibliographic[tag], base.String())
}

// bibliographic holds the commoner codes of ISO 639-2/B, which libraries and governments use.
var bibliographic = map[string]string{
	"ger": "de", "fre": "fr", "dut": "nl", "chi": "zh", "cze": "cs", "gre": "el", "per": "fa", "rum": "ro", "may": "ms", "slo": "sk",
}
