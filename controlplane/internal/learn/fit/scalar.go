package fit

// This file writes the options for a single value.

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
)

const (
	costHidden = 1.2
	// costNamesake is the most that a label costs if the column is named after it.
	costNamesake = 0.7
	// costLowly is for a page's title that is not in one of its main headings.
	costLowly = 0.7
	// costCut is for cutting a text out of a longer one, when it also stands whole.
	costCut = 4.0
)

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
		if isHidden(at) {
			cost += costHidden
		}
		if at.Shape.Regex != "" && at.Shape.As == "" && spots[0].Shape.Regex == "" {
			cost += costCut
		}
		lowly := s.Scope == s.Doc.Root && !s.Doc.IsXML && slices.Contains(synonyms[0], strings.ToLower(want.Name)) && elem.Closest(at.Node, "h1", "h2") == nil
		for _, n := range layers {
			for _, c := range locate.Proposals(s.Doc, s.Scope, n) {
				if c.Field.Label != "" && slices.Equal(locate.Words(c.Field.Label), locate.Words(want.Name)) {
					c.Cost = min(c.Cost, costNamesake)
				}
				o := option{field: shaped(c.Field, at.Shape), place: layers[0], order: s.extents[layers[0]].first, locatorCost: c.Cost}
				o.standby = unnamed(want.Name, c) == 0 && c.Cost < maxStandbyCost && !s.inMargin(n) && !isHidden(at)
				if o.cost = cost + s.wordingCost(c); lowly {
					o.cost += costLowly + unnamed(want.Name, c)
				}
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
