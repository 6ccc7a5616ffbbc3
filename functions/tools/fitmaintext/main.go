// Command fit writes the model of package maintext, and prints its cross-validated scores.
//
//	go run ./functions/tools/fitmaintext -corpora DIR
//
// The same data gives the same model. It is fitted to two public sets, less their held-back domains:
// the article extraction benchmark, labelled by Scrapinghub (now Zyte; MIT), and the development
// split of WCXB by Murrough Foley (CC-BY-4.0; labels drafted by a model and reviewed by people).
package main

import (
	"flag"
	"fmt"
	"os"
	"sync"

	"github.com/trawl/trawl/functions/internal/understand/maintext/outline"
	"github.com/trawl/trawl/functions/tools/labelled"
)

func main() {
	corpora := flag.String("corpora", "", "the folder that holds the labelled sets")
	out := flag.String("o", "functions/internal/understand/maintext/model.go", "the file to write")
	flag.Parse()
	if err := run(*corpora, *out); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(corpora, out string) error {
	samples, err := load(corpora)
	if err != nil {
		return fmt.Errorf("%w; -corpora must name the folder that holds %s and %s", err, labelled.Articles, labelled.PageTypes)
	}
	// The forest learns from what the lexicon says of domains that it has not seen, as it will in use.
	words := crossFit(samples, fitLexicon, (*sample).weigh)
	forest := crossFit(samples, boost, func(s *sample, f outline.Forest) { f.Add(s.Scores, s.Rows) })
	report(samples)
	return write(out, words, forest)
}

// crossFit applies to each sample a model fitted to the other folds, and returns one fitted to all.
func crossFit[M any](samples []*sample, fit func([]*sample) M, apply func(*sample, M)) M {
	var models [labelled.Folds]M
	var fits sync.WaitGroup
	for fold := range models { // no sample is of fold 0
		var train []*sample
		for _, s := range samples {
			if s.labelled.Fold != fold {
				train = append(train, s)
			}
		}
		fits.Go(func() { models[fold] = fit(train) })
	}
	fits.Wait()
	for _, s := range samples {
		apply(s, models[s.labelled.Fold])
	}
	return models[0]
}
