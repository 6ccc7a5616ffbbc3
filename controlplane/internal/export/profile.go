package export

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/shared/config"
)

// These bound the columns that are made of a site's own objects. One that is past them is JSON.
const (
	maxMembers = 2000
	maxNesting = 16
)

// classes is a set of the sorts of value that one type can hold.
type classes uint

const (
	classBool classes = 1 << iota
	classNumber
	classText
	classDate
	classLocalTime
	classInstant
	classList
	classObject
	// classOther is for a list or an object that is not looked into.
	classOther
)

// profile sums up the values of one field, to find a type that loses nothing of any of them.
type profile struct {
	declared config.Column
	seen     classes
	// whole and scale are the most digits that a number has had before its point, and after it.
	whole, scale     int
	notInt, notFloat bool

	item    *profile
	members []*profile
	byName  map[string]*profile
}

func newProfile(declared config.Column) *profile {
	p := &profile{declared: declared, byName: map[string]*profile{}}
	for _, field := range declared.Fields {
		p.declare(field)
	}
	return p
}

func (p *profile) declare(field config.Column) *profile {
	member := newProfile(field)
	p.members, p.byName[field.Name] = append(p.members, member), member
	return member
}

func (p *profile) items() *profile {
	if p.item == nil {
		p.item = newProfile(config.Column{As: p.declared.As, Fields: p.declared.Fields})
	}
	return p.item
}

// add notes a value. room is how many more undeclared members may get a profile.
func (p *profile) add(value gjson.Result, depth int, room *int) {
	switch {
	case value.Type == gjson.Null:
	case value.IsBool():
		p.seen |= classBool
	case value.Type == gjson.Number:
		number := decimalOf(value.Raw)
		p.seen, p.whole, p.scale = p.seen|classNumber, max(p.whole, number.whole()), max(p.scale, number.scale)
		p.notInt, p.notFloat = p.notInt || !fits(kindInt, value), p.notFloat || !fits(kindFloat, value)
	case value.Type == gjson.String && (p.declared.As == config.AsDate || p.declared.As == config.AsDateTime):
		_, class := timeOf(value.Str)
		p.seen |= class
	case value.Type == gjson.String:
		p.seen |= classText
	case depth >= maxNesting, p.isJSON():
		p.seen |= classOther
	case value.IsArray():
		p.seen |= classList
		for _, item := range value.ForEach {
			p.items().add(item, depth+1, room)
		}
	default:
		p.addObject(value, depth, room)
	}
}

func (p *profile) addObject(object gjson.Result, depth int, room *int) {
	p.seen |= classObject
	for name, value := range object.ForEach {
		member := p.byName[name.Str]
		if member == nil {
			if *room--; *room < 0 || len(p.members) >= maxFields {
				p.seen |= classOther
				return
			}
			member = p.declare(config.Column{Name: strings.Clone(name.Str)})
		}
		member.add(value, depth+1, room)
	}
}

func (p *profile) isJSON() bool {
	return p.seen&classOther != 0 || p.declared.As == config.AsJSON && !p.declared.List && len(p.declared.Fields) == 0
}

// declaredClass returns what a field is taken for when it has had no value.
func (p *profile) declaredClass() classes {
	switch as := p.declared.As; {
	case p.declared.List:
		return classList
	case len(p.declared.Fields) > 0:
		return classObject
	case as == config.AsInteger, as == config.AsNumber, as == config.AsPrice:
		return classNumber
	case as == config.AsBoolean:
		return classBool
	case as == config.AsDate:
		return classDate
	case as == config.AsDateTime:
		return classInstant
	}
	return classText
}

// column returns the declared type if every value fits it, and else the narrowest that they do fit.
func (p *profile) column() column {
	c := column{name: p.declared.Name, surveyed: true}
	switch seen := cmp.Or(p.seen, p.declaredClass()); {
	case p.isJSON():
		c.kind = kindJSON
	case seen == classBool:
		c.kind = kindBool
	case seen == classNumber:
		c.kind, c.scale = p.numberKind(), min(max(p.scale, usualScale), decimalDigits-p.whole)
	case seen == classDate && p.declared.As == config.AsDate:
		c.kind = kindDate
	case seen&^(classDate|classLocalTime) == 0:
		c.kind = kindLocalTime
	case seen == classInstant:
		c.kind = kindTime
	case seen == classList:
		c.kind, c.parts = kindList, []column{p.items().column()}
	case seen == classObject && p.makesStruct():
		c.kind = kindStruct
		for _, member := range p.members {
			c.parts = append(c.parts, member.column())
		}
	case seen&(classList|classObject) != 0:
		c.kind = kindJSON
	}
	return c
}

func (p *profile) numberKind() kind {
	exact := p.whole+p.scale <= decimalDigits
	switch as := p.declared.As; {
	case exact && (as == config.AsNumber || as == config.AsPrice):
		return kindDecimal
	case !p.notInt:
		return kindInt
	case !p.notFloat && (!exact || as != config.AsInteger && p.scale > 0):
		return kindFloat
	case exact:
		return kindDecimal
	}
	return kindText
}

// makesStruct reports whether there are members, with names that a reader which ignores case can tell apart.
func (p *profile) makesStruct() bool {
	names := map[string]bool{"": true}
	for _, member := range p.members {
		names[strings.ToLower(member.declared.Name)] = true
	}
	return len(p.members) > 0 && len(names) > len(p.members)
}
