package typing_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/typing"
)

func TestATypeIsGivenOnlyIfNothingIsLost(t *testing.T) {
	for _, c := range []struct{ name, texts, want string }{
		{"", "1,091|12||—", "integer"}, {"", "4.5|3", "number"}, {"price", "4.50|3", "price"}, {"number_of_rooms", "4|3", "integer"},
		{"", "$1,061.75|Free", "price"}, {"", "12,50 €|3 €", "price"}, {"", "$5|€5", ""}, {"", "$5 - $9", ""}, {"", "$5 a month", ""},
		{"", "0012|13", ""}, {"", "24-1153|24-1154", ""}, {"zip", "90210", ""}, {"", "9780306406157", ""}, {"", "12 kg", ""}, {"", "3|many", ""},
		{"", "15 July 2024|Monday, 1st July 2024", "date"}, {"", "07/15/2024|03/04/2024", "date"}, {"", "03/04/2024", ""},
		{"", "2024-07-15T14:30:00Z", "datetime"}, {"", "1.2.10|1.3.11", ""}, {"", "Smith against Jones, 15 July 2024", ""},
		{"", "1 July 2024 to 3 July 2024", ""}, {"", "Yes|no", "boolean"}, {"", "3 in stock", ""}, {"", "https://example.com/a", "url"}, {"", "|", ""},
	} {
		assert.Equal(t, c.want, typing.Guess(c.name, "en", strings.Split(c.texts, "|")), c.texts)
	}
}
