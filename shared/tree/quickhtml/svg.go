package quickhtml

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// These are the standard's lists of names in SVG, by their lower case.
var (
	svgTags = byLowerCase(`
		altGlyph altGlyphDef altGlyphItem animateColor animateMotion animateTransform clipPath feBlend feColorMatrix
		feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap feDistantLight feFlood feFuncA
		feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight
		feSpecularLighting feSpotLight feTile feTurbulence foreignObject glyphRef linearGradient radialGradient textPath`)
	svgAttrs = byLowerCase(`
		attributeName attributeType baseFrequency baseProfile calcMode clipPathUnits diffuseConstant edgeMode filterUnits
		glyphRef gradientTransform gradientUnits kernelMatrix kernelUnitLength keyPoints keySplines keyTimes lengthAdjust
		limitingConeAngle markerHeight markerUnits markerWidth maskContentUnits maskUnits numOctaves pathLength
		patternContentUnits patternTransform patternUnits pointsAtX pointsAtY pointsAtZ preserveAlpha preserveAspectRatio
		primitiveUnits refX refY repeatCount repeatDur requiredExtensions requiredFeatures specularConstant
		specularExponent spreadMethod startOffset stdDeviation stitchTiles surfaceScale systemLanguage tableValues targetX
		targetY textLength viewBox viewTarget xChannelSelector yChannelSelector zoomAndPan`)
	prefixedAttrs = byLowerCase(`
		xlink:actuate xlink:arcrole xlink:href xlink:role xlink:show xlink:title xlink:type xml:lang xml:space xmlns:xlink`)
	// htmlOnly are the tags that end an SVG.
	htmlOnly = byLowerCase(`
		b big blockquote body br center code dd div dl dt em embed font h1 h2 h3 h4 h5 h6 head hr i img li listing menu
		meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var`)
)

func byLowerCase(names string) map[string]string {
	table := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		table[strings.ToLower(name)] = name
	}
	return table
}

func (b *builder) inSVG() {
	switch top := b.top(); {
	case b.kind == html.TextToken:
		b.addText(top, b.data)
	case b.kind == html.EndTagToken:
		b.endInSVG()
	case htmlOnly[b.data] != "", top.Data == "title", top.Data == "desc", top.Data == "foreignObject":
		b.giveUp()
	default:
		b.startInSVG()
	}
}

func (b *builder) startInSVG() {
	if name, ok := svgTags[b.data]; ok {
		b.tag, b.data = atom.Lookup([]byte(name)), name
	}
	for i := range b.attrs {
		a := &b.attrs[i]
		if name, ok := svgAttrs[a.Key]; ok {
			a.Key = name
		} else if prefixedAttrs[a.Key] != "" {
			a.Namespace, a.Key, _ = strings.Cut(a.Key, ":")
		}
	}
	n := b.addEmpty()
	if n.Namespace = "svg"; !b.selfClosing {
		b.push(n)
	}
}

func (b *builder) endInSVG() {
	for depth, n := range slices.Backward(b.open) {
		if n.Namespace == "" {
			b.giveUp()
			return
		} else if strings.EqualFold(n.Data, b.data) {
			b.open = b.open[:depth]
			return
		}
	}
}
