// Command fit fits the weights of package classify, and prints their score in cross-validation.
//
//	go run ./functions/tools/fitclassify -o functions/internal/understand/classify/weights.txt CORPORA
//
// It reads no held-back page. The labels are those of WCXB (Murrough Foley, CC-BY-4.0), and of the
// article and product extraction benchmarks (Zyte, MIT).
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/understand/classify"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/functions/tools/labelled"
)

var sets = []string{labelled.PageTypes, labelled.Products, labelled.Articles}

// example is a labelled page as the model sees it.
type example struct {
	set     string
	fold    int
	kind    classify.Kind
	signals []classify.Signal
}

func main() {
	out := flag.String("o", "weights.txt", "the `file` to write")
	flag.Parse()
	if err := run(flag.Arg(0), *out); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(corpora, out string) error {
	if corpora == "" {
		return errors.New("name the folder that holds the labelled sets")
	}
	examples, err := load(corpora)
	if err != nil {
		return err
	}
	fmt.Println(crossValidate(examples))
	return os.WriteFile(out, train(examples).text(), 0o644)
}

func load(corpora string) ([]example, error) {
	var examples []example
	for _, set := range sets {
		pages, err := labelled.Load(corpora, set)
		if err != nil {
			return nil, err
		}
		for _, saved := range pages {
			if saved.HeldBack() {
				continue
			}
			body, err := saved.HTML()
			if err != nil {
				return nil, err
			}
			p := page.Read(body, "text/html; charset=utf-8", saved.URL, page.Options{})
			facts := meta.Read(p.Tree, p.Base)
			signals := classify.Signals(p.Tree, &facts, p.Title, saved.URL)
			for i := range signals {
				signals[i].Word = strings.Clone(strings.ToLower(signals[i].Word))
			}
			p.Release()
			examples = append(examples, example{set, saved.Fold, kindOf(set, saved.PageType), signals})
		}
	}
	return examples, nil
}

func kindOf(set, pageType string) classify.Kind {
	switch {
	case set == labelled.Products || pageType == "product":
		return classify.Product
	case set == labelled.Articles || pageType == "article":
		return classify.Article
	}
	return classify.Other
}

// crossValidate scores each fold by a model of the others.
func crossValidate(examples []example) string {
	right, all := map[string]int{}, map[string]int{}
	var confusion [kinds][kinds]int
	for fold := 1; fold < labelled.Folds; fold++ {
		var rest []example
		for _, e := range examples {
			if e.fold != fold {
				rest = append(rest, e)
			}
		}
		m := train(rest)
		for _, e := range examples {
			if e.fold != fold {
				continue
			}
			got := m.predict(e)
			confusion[e.kind][got]++
			if all[e.set]++; got == e.kind {
				right[e.set]++
			}
		}
	}
	var report strings.Builder
	for _, set := range sets {
		fmt.Fprintf(&report, "%s %.3f of %d, ", set, float64(right[set])/float64(all[set]), all[set])
	}
	return report.String() + fmt.Sprint("other, article and product were taken for ", confusion)
}
