// Command peers scores Trawl's understanding of saved pages beside go-readability's and
// go-trafilatura's, and times each against html.Parse. It is a module of its own, so that the
// product does not depend on them.
//
//	go -C functions/tools/peers run . [-alone] CORPORA
package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/functions/tools/labelled"
)

type measure struct {
	name, set string
	score     func([]labelled.Answer) float64
	// ofText is set if the peers, which give only text, can be scored by it.
	ofText bool
}

var measures = []measure{
	{"article F1", labelled.Articles, labelled.ArticleF1, true},
	{"mixed text F1", labelled.PageTypes, labelled.TextF1, true},
	{"class accuracy", labelled.PageTypes, labelled.ClassAccuracy, false},
	{"price F1", labelled.Products, labelled.PriceF1, false},
	{"sku F1", labelled.Products, labelled.SKUF1, false},
	{"availability F1", labelled.Products, labelled.AvailabilityF1, false},
}

func main() {
	alone := flag.Bool("alone", false, "leave out the peers, which are slow")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: peers [-alone] CORPORA, the folder with articles/, pagetypes/ and products/")
		os.Exit(2)
	}
	entrants := []*entrant{{name: "Trawl", read: trawl}, {name: "go-readability", read: withReadability}, {name: "go-trafilatura", read: withTrafilatura}}
	if *alone {
		entrants = entrants[:1]
	}
	parsing, err := run(flag.Arg(0), entrants)
	if err == nil {
		err = report(entrants, parsing)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

// run gives each page to every entrant in turn, and returns how long html.Parse took on them.
func run(corpora string, entrants []*entrant) (parsing time.Duration, err error) {
	for _, set := range []string{labelled.Articles, labelled.PageTypes, labelled.Products} {
		pages, err := labelled.Load(corpora, set)
		if err != nil {
			return 0, err
		}
		for i := range pages {
			body, err := pages[i].HTML()
			if err != nil {
				return 0, err
			}
			start := time.Now()
			_, _ = html.Parse(bytes.NewReader(body)) // only its time is wanted
			parsing += time.Since(start)
			for _, e := range entrants {
				e.answer(set, &pages[i], body)
			}
		}
	}
	return parsing, nil
}

func report(entrants []*entrant, parsing time.Duration) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "all pages / held back")
	for _, e := range entrants {
		fmt.Fprint(table, "\t", e.name)
	}
	for _, m := range measures {
		fmt.Fprint(table, "\n", m.name)
		for i, e := range entrants {
			all := e.answers[m.set]
			held := slices.DeleteFunc(slices.Clone(all), func(a labelled.Answer) bool { return !a.HeldBack() })
			if fmt.Fprint(table, "\t"); i == 0 || m.ofText {
				fmt.Fprintf(table, "%.3f / %.3f", m.score(all), m.score(held))
			}
		}
	}
	fmt.Fprint(table, "\ntime / html.Parse's")
	for _, e := range entrants {
		fmt.Fprintf(table, "\t%.2f", e.took.Seconds()/parsing.Seconds())
	}
	fmt.Fprintln(table)
	return table.Flush()
}
