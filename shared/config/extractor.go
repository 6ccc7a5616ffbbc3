package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/trawl/trawl/shared/fault"
)

// Extractor has a provider read fields from each page.
type Extractor struct {
	// Type is ExtractorService or ExtractorLLM.
	Type string `json:"type" required:"true" oneof:"service llm"`
	// ProductTypeHint is for the service.
	ProductTypeHint string `json:"product_type_hint,omitempty"`
	// Schema is a JSON Schema, as package jsonvalue reads it. A model needs one.
	Schema any `json:"schema,omitempty" refs:"literal"`
	// The rest is for a model.
	Model        string `json:"model,omitempty"`
	Instructions string `json:"instructions,omitempty" refs:"literal"`
	MaxTokens    int    `json:"max_tokens,omitempty" range:"1 200000"`
}

// The types of Extractor.
const (
	ExtractorService = "service"
	ExtractorLLM     = "llm"
)

// ExtractorOf returns the extractor that reads a step's pages, or nil. A preview pays for nothing,
// and nor does the check of a brand's home page.
func (j *Job) ExtractorOf(step int) *Extractor {
	switch {
	case j.Mode == ModePreview, j.Following && j.Discovery.Type == DiscoveryHub:
		return nil
	case len(j.Steps) > 0:
		return j.Steps[step].Extractor
	}
	return j.Extractor
}

// CompileSchema returns nil if there is no schema.
func (e *Extractor) CompileSchema() (*jsonschema.Schema, error) {
	if e.Schema == nil {
		return nil, nil
	}
	const address = "mem:schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(noLoader{}) // the default would read the server's files
	if err := compiler.AddResource(address, e.Schema); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("a $ref can only lead to a part of the same schema")
}

// SchemaFault puts an error of package jsonschema on one line, without its preamble.
func SchemaFault(err error) string {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = invalid.Err
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	for ok && len(invalid.Causes) > 0 {
		invalid = invalid.Causes[0]
		err = invalid
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(err.Error()), " "))
}

func (e *Extractor) validate(faults *fault.List) {
	switch e.Type {
	case ExtractorService:
		refuse(faults, *e, `is for the type "llm"`, "model", "instructions", "max_tokens")
	case ExtractorLLM:
		refuse(faults, *e, `is for the type "service"; tell a model in instructions`, "product_type_hint")
		if e.Schema == nil {
			faults.Add("schema", "is required: a JSON Schema of the object that the model is to give")
		}
	}
	if object, _ := e.Schema.(map[string]any); e.Schema != nil && object["type"] != "object" {
		faults.Add("schema", `must be a JSON Schema with "type": "object", whose properties become the record's fields`)
	} else if _, err := e.CompileSchema(); err != nil {
		faults.Add("schema", "is not a valid JSON Schema: %s", SchemaFault(err))
	}
}

// validateExtractors checks the config's extractor and those of its steps.
func (w *Workflow) validateExtractors(faults *fault.List) {
	if w.Extractor != nil {
		if under(faults, "extractor", w.Extractor.validate); len(w.Steps) > 0 && !w.Discovery.findsPages() {
			faults.Add("extractor", "is for a spider, a list, or the pages that discovery finds; give it to each step that needs it")
		}
	}
	for i, step := range w.Steps {
		if step.Extractor == nil {
			continue
		}
		path := fault.Key(fault.Index("steps", i), "extractor")
		if under(faults, path, step.Extractor.validate); step.Type != StepScrape || !w.fetching().Final(i) {
			faults.Add(path, "is for a scrape step that yields records, which no other step takes input from")
		}
	}
}
