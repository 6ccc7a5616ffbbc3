package records

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEmptyFieldYieldsToItsColumn(t *testing.T) {
	t.Parallel()
	const fields, columns = `{"a":null,"b":"","c":[],"d":0,"e":false,"f":null}`, `{"a":"1","b":"2","c":"3","d":"4","e":"5","f":"","g":"7"}`
	metadata := withColumns(fields, columns)
	assert.JSONEq(t, `{"a":"1","b":"2","c":"3","d":0,"e":false,"f":null,"g":"7"}`, metadata)
	assert.JSONEq(t, fields, withoutColumns(metadata, fields, columns))
}

func TestARowsColumnsDoNotMakeANewAgeAChange(t *testing.T) {
	t.Parallel()
	const stored = `{"price":5,"seen":"1 hour ago","shelf":"top"}`
	for fields, same := range map[string]bool{
		`{"price":5,"seen":"3 hours ago"}`: true, `{"price":6,"seen":"3 hours ago"}`: false,
		`{"price":null,"seen":"3 hours ago"}`: false, `{"seen":"3 hours ago"}`: false,
	} {
		last := Sighting{Item: &Item{Metadata: withoutColumns(stored, fields, `{"shelf":"low"}`)}}
		assert.Equal(t, same, Sighting{Item: &Item{Metadata: fields}}.SameAs(last), fields)
	}
}
