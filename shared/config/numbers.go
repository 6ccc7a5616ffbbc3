package config

// A key that takes a number may hold ${variables.…} or ${metadata.…} instead. The Workflow then has a
// stand-in there, and each job gets a copy with its own number, so a frozen config has only numbers.

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/template"
)

// openNumber is a key whose number each job gives.
type openNumber struct {
	path, text string
	// route leads to it from the Workflow, by the names of keys and the indexes of lists.
	route []any
}

// numberFinder takes the open numbers out of a config's JSON.
type numberFinder struct {
	variables map[string]any
	faults    *fault.List
	found     []openNumber
}

// takeOpenNumbers puts stand-ins in a config that has yet to be decoded, and returns what they stand for.
func takeOpenNumbers(config map[string]any, faults *fault.List) []openNumber {
	f := numberFinder{faults: faults}
	f.variables, _ = config["variables"].(map[string]any)
	f.visit(config, reflect.TypeFor[Workflow](), "", openNumber{})
	return f.found
}

// visit returns what is to be decoded in the place of value.
func (f *numberFinder) visit(value any, t reflect.Type, tag reflect.StructTag, at openNumber) any {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	below := func(path string, turn any) openNumber {
		return openNumber{path: path, route: append(slices.Clip(at.route), turn)}
	}
	switch v := value.(type) {
	case string:
		if kind := t.Kind(); (kind == reflect.Int || kind == reflect.Int64 || kind == reflect.Float64) && strings.Contains(v, "${") {
			at.text = v
			return f.standIn(at, t, tag)
		}
	case []any:
		for i := 0; i < len(v) && t.Kind() == reflect.Slice; i++ {
			v[i] = f.visit(v[i], t.Elem(), tag, below(fault.Index(at.path, i), i))
		}
	case map[string]any:
		if t.Kind() == reflect.Map {
			for _, name := range sortedKeys(v) {
				v[name] = f.visit(v[name], t.Elem(), tag, below(fault.Key(at.path, name), name))
			}
		} else if t.Kind() == reflect.Struct && t != reflect.TypeFor[Schedule]() { // which is read before there is a job
			for _, k := range keysOf(t) {
				if member, ok := v[k.name]; ok {
					v[k.name] = f.visit(member, k.Type, k.Tag, below(fault.Key(at.path, k.name), k.name))
				}
			}
		}
	}
	return value
}

// standIn returns the number that the config's own variables give if the key takes it, or else one that it does.
func (f *numberFinder) standIn(n openNumber, t reflect.Type, tag reflect.StructTag) any {
	if err := checkRefs(node{Value: reflect.ValueOf(n.text), refs: refsSelector}); err != nil {
		f.faults.Add(n.path, "%v", err)
		return nil
	}
	f.found = append(f.found, n)
	var unfit fault.List
	if own, err := (&numberFiller{variables: f.variables}).fill(n.text); err == nil {
		tried := reflect.New(t).Elem()
		decode(own, tried, "", &unfit)
		if checkRange(node{tag: tag}, tried.Convert(reflect.TypeFor[float64]()).Float(), &unfit); len(unfit) == 0 {
			return own
		}
	}
	if low, high, ok := rangeOf(tag); ok {
		return json.Number(decimal(min(max(low, 1), high)))
	}
	return json.Number("1")
}

// maxLookups ends the filling in of variables that refer to each other without end.
const maxLookups = 200

// numberFiller fills in one open number.
type numberFiller struct {
	variables map[string]any
	run       Run
	lookups   int
}

func (f *numberFiller) fill(text string) (string, error) {
	t, err := template.Parse(text)
	if err != nil {
		return "", err
	}
	values := map[template.Ref]any{}
	for _, ref := range t.Refs() {
		if values[ref], err = f.lookup(ref); err != nil {
			return "", err
		}
	}
	return t.Render(func(ref template.Ref) (any, bool) { return values[ref], true }, nil)
}

func (f *numberFiller) lookup(ref template.Ref) (any, error) {
	if f.lookups++; f.lookups > maxLookups {
		return nil, fmt.Errorf("takes more than %d variables to fill in", maxLookups)
	}
	switch ref.Source {
	case template.Metadata:
		if _, value, ok := findVariable(f.run.Metadata, ref.Key); ok {
			return value, nil
		}
		return nil, fmt.Errorf("%s is not set; give it in the job's metadata", ref)
	case template.Variables:
		if _, value, ok := findVariable(f.run.Variables, ref.Key); ok {
			return value, nil
		}
		_, value, ok := findVariable(f.variables, ref.Key)
		if text, isText := value.(string); isText {
			return f.fill(text)
		} else if ok {
			return value, nil
		}
		return nil, fmt.Errorf("%s is not set; give it in the config's or the job's variables", ref)
	}
	return nil, fmt.Errorf("%s has no value here; a number may refer only to variables and metadata that are not secret", ref)
}

// withNumbers returns a copy of w that has a run's numbers, or w itself after a fault.
func (w *Workflow) withNumbers(run Run, faults *fault.List) *Workflow {
	if len(w.open) == 0 {
		return w
	}
	filled := *w
	var wrong fault.List
	for _, n := range w.open {
		text, err := (&numberFiller{variables: w.Variables, run: run}).fill(n.text)
		if report(&wrong, n.path, err); err == nil {
			change(reflect.ValueOf(&filled).Elem(), n.route, func(number reflect.Value) { decode(text, number, n.path, &wrong) })
		}
	}
	var invalid fault.List
	filled.validate(&invalid)
	if wrong = append(wrong, withoutEchoes(invalid, wrong)...); len(wrong) > 0 {
		faults.Nest("", wrong)
		return w
	}
	return &filled
}

// change calls set with the value at the end of a route. It copies all that it passes on the way, which others may share.
func change(v reflect.Value, route []any, set func(reflect.Value)) {
	if len(route) == 0 {
		set(v)
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			own := reflect.New(v.Type().Elem())
			own.Elem().Set(v.Elem())
			change(own.Elem(), route, set)
			v.Set(own)
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		change(v.Index(route[0].(int)), route[1:], set)
	case reflect.Map:
		own := reflect.MakeMap(v.Type())
		for name, shared := range v.Seq2() {
			entry := reflect.New(v.Type().Elem()).Elem()
			if entry.Set(shared); name.String() == route[0] {
				change(entry, route[1:], set)
			}
			own.SetMapIndex(name, entry)
		}
		v.Set(own)
	default:
		for _, k := range keysOf(v.Type()) {
			if k.name == route[0] {
				change(v.FieldByIndex(k.Index), route[1:], set)
			}
		}
	}
}

// numberUses returns the references in w's open numbers.
func (w *Workflow) numberUses() (uses []use) {
	for _, n := range w.open {
		for _, ref := range refsOf(n.text) {
			uses = append(uses, use{ref, n.path})
		}
	}
	return uses
}
