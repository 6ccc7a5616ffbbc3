package workflow_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

func TestAReadingAsksForRoomAndStopsWithoutIt(t *testing.T) {
	const rows = 2000
	for name, c := range map[string]struct{ config, body string }{
		"HTML": {listing("item_selector: li", "name: b", ""), strings.Repeat("<li><b>a</b></li>", rows)},
		"XML":  {listing("item_selector: item", "name: name", ""), `<?xml version="1.0"?><all>` + strings.Repeat("<item><name>a</name></item>", rows) + "</all>"},
		"JSON": {calling("data_path: all"), `{"all":[` + strings.Repeat(`{"name":"a"},`, rows-1) + `{"name":"a"}]}`},
		"CSV":  {calling("format: csv"), "name,price\n" + strings.Repeat("a,1\n", rows)},
	} {
		t.Run(name, func(t *testing.T) {
			p := seeded(t, c.config, "https://shop.test/all")
			task, _ := first(t, p)
			var asked int64
			within := func(room int64) (workflow.Yield, error) {
				a := answer(task.URL, c.body)
				a.Room = func(bytes int64) error {
					if asked = bytes; bytes > room {
						return errors.New("no room")
					}
					return nil
				}
				return p.Read(task, a)
			}
			whole, err := within(8 << 20)
			require.NoError(t, err)
			require.Len(t, whole.Items, rows)
			assert.Greater(t, whole.Weight, int64(rows*500))

			for _, room := range []int64{0, asked / 2, asked - 1} {
				part, err := within(room)
				refusal, ok := errors.AsType[*workflow.Error](err)
				require.True(t, ok)
				assert.Equal(t, outcome.TooLarge, refusal.Reason)
				assert.Empty(t, part.Items, "a page gives all its items or none")
			}
		})
	}
}
