// Package scope decides which URLs belong to a spider. It is an ordered list of rules, and a
// refusal names the one that decided.
package scope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/signout"
	"github.com/trawl/trawl/shared/weburl"
)

// Refusal says why a URL is out of scope.
type Refusal struct {
	Reason outcome.Reason
	Detail string
}

// Scope holds a spider's rules. It is safe for concurrent use.
type Scope struct {
	spider *config.Spider
	// folders gives, for each site of a seed, the folders that the subtree rule allows.
	folders          map[string][]string
	allowed          []config.HostPattern
	include, exclude []glob
}

// New returns the scope of a validated spider. landings maps seeds, as parsed, to where they redirected.
func New(spider *config.Spider, landings map[string]string) *Scope {
	s := &Scope{
		spider:  spider,
		folders: map[string][]string{},
		include: compileGlobs(spider.Include),
		exclude: compileGlobs(spider.Exclude),
	}
	for _, raw := range spider.SeedURLs {
		seed, err := weburl.ParseTypedRouted(raw)
		if err != nil {
			continue
		}
		landing, err := weburl.Parse(landings[seed.String()])
		if err != nil {
			landing = seed
		}
		// Where a seed lands says better than the seed which folder is meant: /docs becomes /docs/.
		s.folders[site(landing)] = append(s.folders[site(landing)], folder(landing))
		if site(seed) != site(landing) {
			s.folders[site(seed)] = append(s.folders[site(seed)], folder(seed))
		}
	}
	for _, entry := range spider.AllowedHosts {
		if pattern, ok := config.ParseHostPattern(entry); ok {
			s.allowed = append(s.allowed, pattern)
		}
	}
	return s
}

// Check returns the refusal of the first rule that keeps u out, or nil.
func (s *Scope) Check(u weburl.URL) *Refusal {
	for _, rule := range []func(weburl.URL) *Refusal{s.checkPlace, checkSignOut, s.checkExclude, s.checkInclude, checkTrap} {
		if refusal := rule(u); refusal != nil {
			return refusal
		}
	}
	return nil
}

// Excludes reports whether an exclude glob matches u.
func (s *Scope) Excludes(u weburl.URL) bool { return s.checkExclude(u) != nil }

func (s *Scope) checkPlace(u weburl.URL) *Refusal {
	folders, onSite := s.folders[site(u)]
	under := func(folder string) bool { return strings.HasPrefix(u.Path()+"/", folder) }
	switch {
	case onSite && (!s.spider.Subtree || slices.ContainsFunc(folders, under)):
		return nil
	case onSite:
		return &Refusal{outcome.OutsideSubtree, "it is not under the seed's folder " + folders[0]}
	case slices.ContainsFunc(s.allowed, func(p config.HostPattern) bool { return p.Matches(u) }):
		return nil
	}
	return &Refusal{outcome.OffSite, "its host is not a seed's, nor in allowed_hosts"}
}

func (s *Scope) checkExclude(u weburl.URL) *Refusal {
	if i := firstMatch(s.exclude, u); i >= 0 {
		return &Refusal{outcome.Excluded, fmt.Sprintf("it matches the exclude glob %q", s.spider.Exclude[i])}
	}
	return nil
}

func (s *Scope) checkInclude(u weburl.URL) *Refusal {
	if len(s.include) > 0 && firstMatch(s.include, u) < 0 {
		return &Refusal{outcome.NotIncluded, "it matches no include glob"}
	}
	return nil
}

// site makes a host and its www. twin one.
func site(u weburl.URL) string {
	return strings.TrimPrefix(u.Host(), "www.")
}

// folder returns the folder that holds u, with a closing slash. "/docs" is taken as a folder
// itself, since the one above it is the whole site.
func folder(u weburl.URL) string {
	path := u.Path()
	slash := strings.LastIndexByte(path, '/')
	if slash == 0 && len(path) > 1 && !strings.Contains(path, ".") {
		return path + "/"
	}
	return path[:slash+1]
}

func checkSignOut(u weburl.URL) *Refusal {
	if signout.IsURL(u) {
		return &Refusal{outcome.SignOut, "it is a sign-out link by its URL, and following it could end the session"}
	}
	return nil
}

// Names reports whether an include glob asks for links like u in particular. With a query, the glob must
// need it to match. Without, it must spell out the folders that such links share, and be more than stars.
func (s *Scope) Names(u weburl.URL, folders []string) bool {
	path := unescape(u.Path())
	return slices.ContainsFunc(s.include, func(g glob) bool {
		if firstMatch([]glob{g}, u) < 0 {
			return false
		} else if u.Query() != "" {
			return !g.matches(path) && !g.matches(path+unescape(u.Route()))
		}
		spelt := strings.FieldsFunc(strings.Join(g, "/"), func(r rune) bool { return r == '/' || r == '#' || r == '!' })
		return len(spelt) > 0 && !slices.ContainsFunc(folders, func(folder string) bool { return !slices.Contains(spelt, folder) })
	})
}
