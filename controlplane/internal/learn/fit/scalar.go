package fit

// This file writes the options for a single value.

import (
	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
)

// costHidden is for a value in the page's head, which is written for search engines and often differs from what is shown.
const costHidden = 0.8

func (s *survey) scalarOptions(want draft.Cell) (all []option) {
	spots := s.spots(want)
	if spots = spots[:min(len(spots), maxPlaces)]; len(spots) == 0 {
		return nil
	}
	places := make([]*html.Node, len(spots))
	for i, at := range spots {
		places[i] = at.Node
	}
	for i, cost := range s.placeCosts(places) {
		at := spots[i]
		layers := []*html.Node{at.Node}
		if at.Shape.Attribute == "" {
			layers = s.layers(at.Node)
		}
		if inHead(at.Node) {
			cost += costHidden
		}
		for _, n := range layers {
			for _, c := range locate.Proposals(s.Doc, s.Scope, n) {
				o := option{field: shaped(c.Field, at.Shape), place: layers[0], locatorCost: c.Cost}
				o.cost = c.Cost + cost + unnamed(want.Name, c)
				if c.Field.Label != "" && at.Shape.Regex != "" { // the regex may only have cut the label off
					plain := o
					plain.field.Regex = ""
					all = append(all, plain)
				}
				o.cost += at.Cost
				all = append(all, o)
			}
		}
	}
	return all
}
