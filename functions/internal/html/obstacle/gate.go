package obstacle

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	maxLabel = 60
	// A gate has this much text that is neither its question nor small print: a slogan beside it,
	// and a line or two within it. A consent wall also lists its purposes.
	maxBesideGate    = 40
	maxWithinGate    = 150
	maxWithinConsent = 800
	// A gate that is known by its question alone has at most this much text in all, and these images:
	// a logo, two buttons and a seal.
	maxBareGate  = 800
	maxGateMedia = 4
)

// prompts are a page's requests for an age or for consent.
type prompts struct {
	// boxes are the innermost elements that hold both a request and a way to grant it.
	boxes []int
	// inside says of each element whether it is in a box.
	inside []bool
	// age is set if a box asks for an age, and overlay if one is laid over the page.
	age, overlay bool
}

func findPrompts(o *outline) prompts {
	type holds struct{ age, birthday, consent, control, form, box bool }
	within := make([]holds, len(o.elements))
	for _, s := range o.sentences {
		h := &within[s.element]
		h.age = h.age || ageWording.in(s.text) || ageQuestions.in(s.text)
		h.birthday = h.birthday || birthWording.in(s.text)
		h.consent = h.consent || consentWording.in(s.text)
	}

	p := prompts{inside: make([]bool, len(o.elements))}
	for i := len(o.elements) - 1; i >= 0; i-- {
		e, h := o.elements[i], within[i]
		h.control, h.form = h.control || o.confirms(e), h.form || e.birth
		age := h.age && (h.control || h.form) || h.birthday && h.form && h.control
		// A label such as "Accept cookies" is only part of a request.
		label := e.control && size(o.textOf(e)) <= maxLabel
		if !h.box && !label && (age || h.consent && h.control) {
			p.boxes, p.age, h.box = append(p.boxes, i), p.age || age, true
			p.inside[i] = true
		}
		if h.box && e.floats() && e.tag != dom.Main {
			p.overlay = true
		}
		up := &within[e.parent]
		*up = holds{up.age || h.age, up.birthday || h.birthday, up.consent || h.consent, up.control || h.control, up.form || h.form, up.box || h.box}
	}
	if !p.age {
		if box, ok := o.bareDemand(); ok {
			p.boxes, p.age, p.inside[box] = append(p.boxes, box), true, true
		}
	}
	if p.age {
		p.widen(o)
	}
	for i, e := range o.elements {
		p.inside[i] = p.inside[i] || p.inside[e.parent]
	}
	return p
}

// bareDemand finds the box of a request for an age whose button is in unknown words, is no button or is missing.
func (o *outline) bareDemand() (box int, ok bool) {
	if size(o.text) > maxBareGate {
		return 0, false
	}
	i := slices.IndexFunc(o.sentences, func(s sentence) bool { return o.elements[s.element].tag != dom.A && demandsAge(s.text) })
	if i >= 0 {
		asked := o.sentences[i]
		for box = asked.element; box > 0 && size(o.textOf(o.elements[box])) <= size(asked.text) && !o.elements[box].floats(); {
			box = o.elements[box].parent
		}
	} else if !o.headed(ageHeadings.is) || slices.ContainsFunc(o.sentences, func(s sentence) bool { return size(s.text) > maxBesideGate && !smallPrint.in(s.text) }) {
		return 0, false
	}
	return box, o.elements[box].media <= maxGateMedia && !o.explains()
}

// widen takes each box out to the edge of its overlay, whose logo and slogan are no page behind it.
func (p *prompts) widen(o *outline) {
	for i, box := range p.boxes {
		for up := box; up > 0; up = o.elements[up].parent {
			if e := o.elements[up]; e.floats() && e.tag != dom.Main {
				if p.overlay = true; e.media <= maxGateMedia && o.isOnlyOverlay(up, box) {
					p.boxes[i], p.inside[up] = up, true
				}
			}
		}
	}
	slices.Sort(p.boxes)
	p.boxes = slices.Compact(p.boxes)
}

// isOnlyOverlay is false of a wrapper that is named for the overlay in it, and holds the page as well.
func (o *outline) isOnlyOverlay(outer, box int) bool {
	return size(o.textOf(o.elements[outer]))-size(o.textOf(o.elements[box])) <= maxWithinGate && !o.elements[outer].named("has-", "with-", "-open", "page")
}

func (o *outline) confirms(e element) bool {
	label := e.value
	if label == "" {
		label = o.textOf(e)
	}
	return e.control && size(label) <= maxLabel && (confirmLabels.is(label) || confirmOpenings.starts(label))
}

// gate returns the sign of a page that is nothing but its prompts, or "".
func gate(o *outline, p prompts) string {
	if len(p.boxes) == 0 || o.personal || pollWording.in(o.text) && !wallWording.in(o.text) {
		return ""
	}
	media := o.elements[0].media
	for _, box := range p.boxes {
		media -= o.elements[box].media
	}
	beside, within := 0, 0
	for _, s := range o.sentences {
		switch inside := p.inside[s.element]; {
		case strings.Contains(s.text, " $ ") && (p.age || !inside):
			return "" // a price
		case inside && (o.elements[s.element].control || isGateTalk(s.text)):
		case p.age && size(s.text) <= maxBesideGate && (answerOpenings.starts(s.text) || confirmOpenings.starts(s.text)):
		case inside:
			within += size(s.text)
		case !isGateTalk(s.text) || p.overlay && !p.age && !wallWording.in(o.text):
			beside += size(s.text)
		}
	}

	// What an overlay covers is the page, however little it is.
	if beside > maxBesideGate || beside > 0 && p.overlay || media > maxDecoration {
		return ""
	}
	switch wall := wallWording.in(o.text); {
	case p.age && within <= maxWithinGate:
		return "an age check and little else"
	case !p.age && wall && within <= maxWithinConsent, !p.age && within == 0 && beside+media == 0:
		return "a request for consent and little else"
	}
	return ""
}

func isGateTalk(text string) bool {
	return consentWording.in(text) || birthWording.in(text) || ageWording.in(text) || demandsAge(text) || smallPrint.in(text) || wallWording.in(text)
}
