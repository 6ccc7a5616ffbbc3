package functions

import (
	"errors"

	"github.com/trawl/trawl/functions/internal/extract"
	"github.com/trawl/trawl/functions/internal/obtain/provider"
)

// Providers are the operator's accounts at the paid services that workers call. The zero value has none.
type Providers struct {
	rendering  provider.Settings
	extractors extract.Settings
}

// ReadProviders reads the SCRAPINGBEE_*, EXTRACTOR_* and OPENAI_* variables.
func ReadProviders(getenv func(string) string) (Providers, error) {
	rendering, renderingErr := provider.ReadSettings(getenv)
	extractors, extractorsErr := extract.ReadSettings(getenv)
	return Providers{rendering, extractors}, errors.Join(renderingErr, extractorsErr)
}
