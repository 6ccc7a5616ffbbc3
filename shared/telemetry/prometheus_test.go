package telemetry

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryMetricIsWrittenAndEveryBucketKeepsItsLabel(t *testing.T) {
	t.Parallel()
	sheet := Sheet{}
	for _, m := range catalog {
		sheet.parts(m, nil)
	}
	text := string(sheet.Text())
	for _, m := range catalog {
		assert.Contains(t, text, "\n"+m.Name)
		for i := range m.bounds {
			assert.Contains(t, text, `le="`+m.bucket(i)+`"} 0`, m.Name)
		}
	}
}
