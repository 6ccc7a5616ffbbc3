package workflow

import "github.com/trawl/trawl/shared/weburl"

// Adopt is Conceal for a URL that a site wrote, which must not choose where a secret goes: a
// placeholder that is already in it is spoiled. Resolve such a URL against a revealed base.
func (p *Program) Adopt(u weburl.URL) weburl.URL {
	if harmless := p.secrets.disarm(afterOrigin(u)); harmless != afterOrigin(u) {
		whole := u.Origin() + harmless
		u, _ = weburl.Parse(whole[:min(len(whole), weburl.MaxLength)]) // only its length could be refused
	}
	return p.Conceal(u)
}
