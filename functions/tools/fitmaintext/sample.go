package main

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/classify"
	"github.com/trawl/trawl/functions/internal/understand/maintext/outline"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/functions/tools/labelled"
	"github.com/trawl/trawl/shared/insight"
)

// sample is an outlined page with its lines labelled.
type sample struct {
	tree *dom.Tree
	outline.Page
	labelled                labelled.Page
	set, title, description string
	class                   insight.Class
	// foreign makes the page stand for those in a language that the lexicon does not know.
	foreign bool
	// labels has the share of each line that is content, and stakes how much the line moves the score.
	labels, stakes []float32
}

// articleStake makes up for the few pages of the article set, and its stricter measure.
const articleStake = 4

func load(corpora string) ([]*sample, error) {
	var samples []*sample
	blank := outline.NewLexicon("")
	for _, set := range []string{labelled.Articles, labelled.PageTypes} {
		pages, err := labelled.Load(corpora, set)
		if err != nil {
			return nil, err
		}
		for _, page := range pages {
			truth := cmp.Or(page.ArticleBody, page.MainContent)
			if page.HeldBack() || truth == "" {
				continue
			}
			doc, err := page.HTML()
			if err != nil {
				return nil, err
			}
			s := &sample{labelled: page, set: set, foreign: len(samples)%6 == 0}
			tree := dom.Parse(string(doc), dom.Options{})
			facts := meta.Read(tree, page.URL)
			s.title, s.description = titleOf(tree), strings.Clone(facts.Description)
			s.class = classify.Of(tree, &facts, s.title, page.URL)
			s.Record = true
			s.Read(tree, blank)
			s.tree = tree
			s.label(truth)
			samples = append(samples, s)
		}
	}
	return samples, nil
}

func titleOf(tree *dom.Tree) string {
	for id, n := range tree.Nodes {
		if n.Tag == dom.Title && !n.Foreign {
			return strings.Clone(tree.Line(dom.ID(id)))
		}
	}
	return ""
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsNumber(c) && c != '_' })
}

func (s *sample) label(content string) {
	var page []string
	starts := make([]int, 0, len(s.Lines)+1)
	for _, l := range s.Lines {
		starts = append(starts, len(page))
		page = append(page, words(strings.ToLower(s.Text[l.From:l.To]))...)
	}
	starts = append(starts, len(page))
	truth := words(strings.ToLower(content))
	matched := align(page, truth, starts)
	found := count(matched)
	// A page that lacks much of its truth is labelled badly.
	trust := float32(found) / float32(len(truth)+1)
	if s.set == labelled.Articles {
		trust *= articleStake
	}
	for i := range s.Lines {
		line := matched[starts[i]:starts[i+1]]
		s.labels = append(s.labels, float32(count(line))/float32(max(len(line), 1)))
		s.stakes = append(s.stakes, trust*float32(len(line))/float32(found+len(line)+len(page)/8+30))
	}
}
