package draft

import (
	"encoding/json"
	"strings"

	"github.com/trawl/trawl/shared/apijson"
)

// JSON spells a value that cannot fail to encode as a config has it, in a way that is also valid YAML.
func JSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return string(apijson.AppendText(nil, strings.TrimSuffix(text.String(), "\n")))
}
