// Package extract has a paid provider read fields from a page's text: an extraction service, or a
// model behind an OpenAI-compatible API.
//
// An answer is a JSON object that fits the config's schema. It is kept, so the same text is paid for
// once. No error quotes a provider's reply, which may repeat its key.
package extract

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/google/uuid"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/paidapi"
)

// MaxContent is the most bytes of a page that should be sent: about 25,000 tokens.
const MaxContent = 100_000

// Error says that a provider gave no answer that can be used. Its Detail is fit to store and show.
type Error struct {
	Detail string
	// Retry says whether the same call might succeed later.
	Retry bool
	// Unfit is set if the provider did answer, and was paid.
	Unfit bool
}

func (e *Error) Error() string { return e.Detail }

func unfit(format string, args ...any) *Error {
	return &Error{Detail: fmt.Sprintf(format, args...), Unfit: true}
}

// Recipe is an extractor's config, ready for use.
type Recipe struct {
	config.Extractor
	schema *jsonschema.Schema
}

// Compile readies a valid config. productType stands in for a hint that it lacks.
func Compile(e config.Extractor, productType string) (*Recipe, error) {
	if e.Type == config.ExtractorService && e.ProductTypeHint == "" {
		e.ProductTypeHint = productType
	}
	schema, err := e.CompileSchema()
	return &Recipe{e, schema}, err
}

// Input is what is to be read, and for whom.
type Input struct {
	Tenant, Job  uuid.UUID
	URL, Content string
}

// provider is one kind of extractor.
type provider interface {
	// ready returns why the operator's settings cannot serve the recipe, or nil.
	ready(*Recipe) error
	// identity is what decides an answer, besides the recipe and the text.
	identity(*Recipe) string
	// ask returns the text of the answer.
	ask(context.Context, *Recipe, Input) ([]byte, error)
	Close()
}

// Extractor calls either kind. It is safe for concurrent use.
type Extractor struct {
	providers map[string]provider
	memory    *memory
}

// New returns an extractor that keeps its answers in db.
func New(settings Settings, ledger paidapi.Ledger, db Database) *Extractor {
	return &Extractor{memory: &memory{db: db}, providers: map[string]provider{
		config.ExtractorService: newService(settings.Service, ledger),
		config.ExtractorLLM:     newModel(settings.Model, ledger),
	}}
}

// Close drops the idle connections.
func (x *Extractor) Close() {
	for _, p := range x.providers {
		p.Close()
	}
}

// Ready returns an *Error if the operator has not set up what the recipe needs.
func (x *Extractor) Ready(recipe *Recipe) error { return x.providers[recipe.Type].ready(recipe) }

// Read returns a page's fields, as the text of a JSON object. An error is an *Error, a
// *spend.LimitError, or else a fault of Postgres or the end of ctx.
func (x *Extractor) Read(ctx context.Context, recipe *Recipe, in Input) ([]byte, error) {
	p := x.providers[recipe.Type]
	asked, _ := json.Marshal([]any{recipe.Extractor, p.identity(recipe), in.Content}) // the config was read from JSON
	return x.memory.once(ctx, uuid.NewSHA1(in.Tenant, asked), in.Tenant, func() ([]byte, error) {
		answer, err := p.ask(ctx, recipe, in)
		if unanswered, ok := errors.AsType[*paidapi.UnansweredError](err); ok {
			return nil, &Error{Detail: unanswered.Error(), Retry: true}
		} else if err != nil {
			return nil, err
		}
		return answer, recipe.check(answer)
	})
}

func (r *Recipe) check(answer []byte) error {
	value, err := jsonvalue.Parse(answer)
	if _, isObject := value.(map[string]any); err != nil || !isObject {
		return unfit("the extractor's answer is not a JSON object")
	}
	if r.schema != nil {
		if err := r.schema.Validate(value); err != nil {
			return unfit("the extractor's answer does not fit extractor.schema: %s", config.SchemaFault(err))
		}
	}
	return nil
}

// refusal explains a status that is not 200, for a provider whose variables start with prefix.
func refusal(name, prefix string, reply paidapi.Reply) *Error {
	switch {
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusForbidden:
		return &Error{Detail: fmt.Sprintf("%s refused its key (HTTP %d); check %s_API_KEY", name, reply.Status, prefix)}
	case reply.Status == http.StatusTooManyRequests:
		return &Error{Detail: fmt.Sprintf("%s is at its rate limit; lower %s_CALLS_PER_SECOND", name, prefix), Retry: true}
	case reply.Passing():
		return &Error{Detail: fmt.Sprintf("%s failed with HTTP %d", name, reply.Status), Retry: true}
	case reply.Status == http.StatusNotFound, reply.Status/100 == 3:
		return &Error{Detail: fmt.Sprintf("%s answered HTTP %d; check %s_BASE_URL", name, reply.Status, prefix)}
	}
	return &Error{Detail: fmt.Sprintf("%s refused the request with HTTP %d", name, reply.Status)}
}
