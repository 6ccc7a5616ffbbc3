package workflow

import (
	"maps"

	"github.com/trawl/trawl/shared/jsonvalue"
)

// AddFields gives an item the members of a JSON object as fields. Its own win unless they are empty.
func (p *Program) AddFields(item *Item, object []byte) {
	added, own := rowOf(object), rowOf([]byte(item.Metadata))
	maps.DeleteFunc(added, func(name string, _ any) bool { return isFilled(own[name]) })
	if len(added) == 0 {
		return
	}
	added = p.storable(added, func(string) bool { return false })
	item.Metadata, item.Fields = jsonOf(overlay(own, added)), item.Fields+jsonOf(added)
}

func rowOf(object []byte) row {
	value, _ := jsonvalue.Parse(object) // what is no object has no fields
	fields, _ := value.(map[string]any)
	return fields
}
