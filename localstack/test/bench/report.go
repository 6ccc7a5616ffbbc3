package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"
)

// costHeads names the cells that [result.costs] gives.
const costHeads = "CPU ms/page: own\tPostgres\tothers\tkB/page: database\tarchive\tpeak MB"

func (r result) costs() string {
	pages := float64(r.records)
	ms := func(d time.Duration) float64 { return 1000 * d.Seconds() / pages }
	kB := func(bytes int64) float64 { return float64(bytes) / 1000 / pages }
	return fmt.Sprintf("%.2f\t%.2f\t%.2f\t%.1f\t%.1f\t%d", ms(r.own), ms(r.postgres), ms(r.others), kB(r.database), kB(r.archive), r.peakRSS/1e6)
}

// median returns the item with the median figure, or the lower of the middle two.
func median[T any](items []T, figure func(T) float64) T {
	sorted := slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(figure(a), figure(b)) })
	return sorted[(len(sorted)-1)/2]
}

// table is rows of figures, and then notes on them. Only flush can fail.
type table struct{ w *tabwriter.Writer }

func newTable(w io.Writer, heads ...any) table {
	t := table{tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)}
	t.row(heads...)
	return t
}

func (t table) row(cells ...any) {
	for _, cell := range cells {
		_, _ = fmt.Fprint(t.w, cell, "\t")
	}
	_, _ = fmt.Fprintln(t.w)
}

func (t table) note(format string, args ...any) {
	_, _ = fmt.Fprintf(t.w, format+"\n", args...)
}

func (t table) flush() error { return t.w.Flush() }
