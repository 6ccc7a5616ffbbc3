package locate

// This file judges class names and ids.

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	costName    = 1.0
	costWrapper = 1.4
	costStem    = 1.8
	costLayout  = 2.6
	// costHash is for a name that holds on every page until the site's next release, and then fails plainly.
	costHash    = 3.4
	costLooks   = 4.6
	costPassing = 6.0
)

var (
	toolPrefix = regexp.MustCompile(`^(?:(?:css|jsx|svelte|astro|emotion|styled|tw|framer)-[a-zA-Z]*\d\w*|css-[a-z]{5,7}$|sc-[a-z]*[A-Z0-9]|(?:jss|ember|ext-gen|yui_|mui-)\d|ng-tns-|makeStyles-|radix-|headlessui-|:[rR]\w*:)`)
	// looks matches the classes of Tailwind, Bootstrap and their like.
	looks = regexp.MustCompile(`[:\[/!@]|^-|^(?:tw-|u-)|^(?:[mp][trblxyse]?|[wh]|(?:min|max)-[wh]|gap|space|z|g[xy]?|fs|fw|lh|d|col|cols|row|span|offset|order|top|left|right|bottom|inset|size|basis|small|medium|large|xs|sm|md|lg|xl)-(?:[xy]-|xs-|sm-|md-|lg-|xx?l-)?(?:\d.*|auto|full|screen|px|fit|none|flex|block|inline.*|bold|normal|xs|sm|md|lg|xl)$` +
		`|^text-(?:xs|sm|md|base|lg|\d?xl|left|right|center|justify|start|end|white|black|muted|primary|secondary|dark|light|success|danger|info|warning|bold|nowrap|truncate|\w+case|\[.*|.*-\d+|(?:align|decoration|size|color|sm|md|lg)-.*)$` +
		`|^(?:bg|font|flex|justify|align|self|border|rounded|shadow|leading|tracking|overflow|float|pull|opacity|cursor|transition|duration|whitespace|object|line-clamp|grid-cols|col|has|uk|pure-u|margin|padding|color|position|display|divide|ring|aspect|fa|is-layout)(?:-.*)?$` +
		`|^items-(?:center|start|end|baseline|stretch)$|^list-(?:none|disc|decimal|inside|outside|unstyled|inline)$|^(?:h[1-6]|span\d+|col\d+|block|inline|inline-block|inline-flex|relative|absolute|fixed|sticky|clear|clearfix|cf|left|right|center|centered|bold|italic|underline|uppercase|lowercase|capitalize|truncate|nowrap|small|large|big|grow|shrink|red|green|blue|gr[ae]y|white|black)$|-text-(?:normal|bold|light|italic|uppercase|faded)$`)
	layout = regexp.MustCompile(`^(?:row|cols?|columns?|container(?:-fluid)?|wrap(?:per)?|inner|outer|grid|group|box|cell|section|content|text|btn(?:-.*)?|button|link|icon|table(?:-(?:striped|hover|bordered|responsive|sm|condensed))?|prose|wp-block-.*|elementor-(?:element|widget|widget-container|widget-wrap|column|container|section)|Mui.*|ng-.*)$`)
	// serial matches a name with a number of its own, which is likelier an item's than a hash.
	serial = regexp.MustCompile(`(?:^|[-_])\d+(?:$|[-_])|^[a-zA-Z]+\d+$`)
	// wrapping matches what is named for its place around the thing, which comes and goes with templates.
	wrapping = regexp.MustCompile(`(?i)[-_](?:body|inner|outer|wrap|wrapper|container|holder)$|[-_](?:with|has|no)[-_]`)
	// passing matches what is true of one item or at one time.
	passing = regexp.MustCompile(`(?i)^(?:is|no|not|tag|category|cat|product_cat|product_tag|status|format)[-_]|(?:^|[-_])(?:odd|even|alt|active|inactive|current|selected|first|last|open|closed|collapsed|expanded|hidden|visible|show|disabled|checked|focus|hover|loaded|loading|lazy|lazyload(?:ed)?|featured|highlight(?:ed)?|new|instock|outofstock)(?:[-_]?(?:row|item|child))?$|\d$|[-_]\d+[-_]`)
)

// Generated reports whether a class name or an id was made by a program, or holds one item's number,
// so that it will not be the same on another page or after the next release.
func Generated(name string) bool {
	if toolPrefix.MatchString(name) {
		return true
	}
	for part := range strings.FieldsFuncSeq(name, isSeparator) {
		if isRandom(part) {
			return true
		}
	}
	// A CSS module's name is File_part__hash, where BEM's is block__part.
	before, hash, _ := strings.Cut(name, "__")
	return len(hash) == 5 && strings.Contains(before, "_") && strings.ContainsFunc(hash, func(c rune) bool { return !unicode.IsLower(c) })
}

func isSeparator(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }

// isRandom reports whether a run of letters and digits is a long number or a hash.
func isRandom(part string) bool {
	var digits, capitals, lower, vowels, turns int
	var before rune
	for i, c := range part {
		switch {
		case c > unicode.MaxASCII:
			return false
		case unicode.IsDigit(c):
			digits++
		case unicode.IsLower(c):
			lower++
		case i > 0:
			capitals++
		}
		if strings.ContainsRune("aeiouyAEIOU", c) {
			vowels++
		}
		if i > 0 && unicode.IsDigit(c) != unicode.IsDigit(before) {
			turns++
		}
		before = c
	}
	switch {
	case digits >= 3:
		return true
	case len(part) < 5:
		return false
	case digits > 0:
		return turns >= 2 || unicode.IsDigit(rune(part[0])) || capitals > 0 && len(part) <= 6
	}
	return lower > 0 && len(part) <= 7 && (capitals >= 2 && !strings.HasSuffix(part, "ID") && !strings.HasSuffix(part, "URL") || capitals > 0 && vowels == 0)
}

// stem returns the start of a generated name, up to where it is random, if that means something.
func stem(name string) string {
	if toolPrefix.MatchString(name) {
		return ""
	}
	end := 0
	for part := range strings.FieldsFuncSeq(name, isSeparator) {
		at := end + strings.Index(name[end:], part)
		if isRandom(part) || part == "sc" || strings.HasSuffix(name[:at], "__") && len(name)-at == 5 {
			if words := strings.TrimFunc(name[:at], isSeparator); len(words) >= 4 && !looks.MatchString(name) && !passing.MatchString(words) {
				return name[:at]
			}
			break
		}
		end = at + len(part)
	}
	return ""
}

// nameCost judges a name that was not generated.
func nameCost(name string) float64 {
	switch {
	case looks.MatchString(name):
		return costLooks
	case passing.MatchString(name):
		return costPassing
	case layout.MatchString(name), len(name) <= 2:
		return costLayout
	case strings.Contains(name, "--"): // a variant of the thing
		return costStem
	case wrapping.MatchString(name):
		return costWrapper
	}
	return costName
}

// Words returns the words of a name or a text in lower case, so "postTitle" and "post-title" have the same.
func Words(name string) (words []string) {
	for part := range strings.FieldsFuncSeq(name, isSeparator) {
		start, before := 0, rune(0)
		for i, c := range part {
			if unicode.IsUpper(c) && unicode.IsLower(before) {
				words, start = append(words, strings.ToLower(part[start:i])), i
			}
			before = c
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

// isSlugOf reports whether a name is made from a text, as "author-ann-lee" is from "Ann Lee".
func isSlugOf(name, text string) bool {
	slug := strings.Join(Words(text), "-")
	return len(slug) >= 3 && strings.Contains("-"+strings.Join(Words(name), "-")+"-", "-"+slug+"-")
}

// Meaningful reports whether a class name says what its element is, and not how it looks or where it stands.
func Meaningful(name string) bool { return !Generated(name) && nameCost(name) <= costStem }
