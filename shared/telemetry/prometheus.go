package telemetry

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
)

// ContentType is that of [Sheet.Text].
const ContentType = "text/plain; version=0.0.4; charset=utf-8"

// plainBounds undoes expfmt's exponents in bucket labels, which queries match as text.
var plainBounds = strings.NewReplacer(`le="1e+06"}`, `le="1000000"}`, `le="1e+07"}`, `le="10000000"}`)

// Text returns the sheet in Prometheus's text format.
func (s Sheet) Text() []byte {
	var text bytes.Buffer
	for _, m := range catalog {
		kind := dto.MetricType(dto.MetricType_value[strings.ToUpper(m.kind.String())])
		family := &dto.MetricFamily{Name: &m.Name, Help: &m.help, Type: &kind}
		for _, labels := range slices.SortedFunc(maps.Keys(s[m]), func(a, b labelValues) int { return slices.Compare(a[:], b[:]) }) {
			family.Metric = append(family.Metric, m.sample(labels, s[m][labels]))
		}
		_, _ = expfmt.MetricFamilyToText(&text, family) // it refuses only a metric with no series
	}
	return []byte(plainBounds.Replace(text.String()))
}

func (m *Metric) sample(values labelValues, p parts) *dto.Metric {
	sample := &dto.Metric{}
	for i, l := range m.labels {
		sample.Label = append(sample.Label, &dto.LabelPair{Name: &l.name, Value: &values[i]})
	}
	switch m.kind {
	case counter:
		sample.Counter = &dto.Counter{Value: new(p[""])}
	case gauge, level:
		sample.Gauge = &dto.Gauge{Value: new(p[""])}
	case summary:
		sample.Summary = &dto.Summary{SampleSum: new(p[partSum]), SampleCount: new(p.upTo(math.Inf(1)))}
	case histogram:
		sample.Histogram = &dto.Histogram{SampleSum: new(p[partSum]), SampleCount: new(p.upTo(math.Inf(1)))}
		for _, bound := range m.bounds {
			sample.Histogram.Bucket = append(sample.Histogram.Bucket, &dto.Bucket{UpperBound: &bound, CumulativeCount: new(p.upTo(bound))})
		}
	}
	return sample
}

// upTo counts the observations up to limit. Going by the stored bounds keeps what a release with
// other buckets has counted.
func (p parts) upTo(limit float64) (n uint64) {
	for part, count := range p {
		if bound, err := strconv.ParseFloat(part, 64); err == nil && bound <= limit {
			n += uint64(count)
		}
	}
	return n
}
