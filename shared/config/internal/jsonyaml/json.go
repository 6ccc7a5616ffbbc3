package jsonyaml

import (
	"bytes"
	"encoding/json"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
)

func readJSON(text []byte, path string, faults *fault.List) (any, error) {
	value, err := jsonvalue.Parse(text)
	if err != nil {
		return nil, err
	}
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	return value, findRepeats(tokens, path, 0, faults)
}

// findRepeats reports the keys that are given twice in the next value, which has valid syntax.
func findRepeats(tokens *json.Decoder, path string, depth int, faults *fault.List) error {
	if err := checkDepth(path, depth); err != nil {
		return err
	}
	token, err := tokens.Token()
	opening, nested := token.(json.Delim)
	if err != nil || !nested {
		return err
	}
	seen := map[string]bool{}
	for i := 0; tokens.More(); i++ {
		at := fault.Index(path, i)
		if opening == '{' {
			if token, err = tokens.Token(); err != nil {
				return err
			}
			key, _ := token.(string)
			if at = fault.Key(path, key); seen[key] {
				faults.Add(at, "is given twice; keep one")
			}
			seen[key] = true
		}
		if err := findRepeats(tokens, at, depth+1, faults); err != nil {
			return err
		}
	}
	_, err = tokens.Token()
	return err
}
