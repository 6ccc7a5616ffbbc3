package scope

import (
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/signout"
	"github.com/trawl/trawl/shared/weburl"
)

// SignOutLabel returns the refusal of a link whose text says that it signs out.
func SignOutLabel() *Refusal {
	return &Refusal{outcome.SignOut, "it is a sign-out link by its text, and following it could end the session"}
}

func checkSignOut(u weburl.URL) *Refusal {
	if signout.IsURL(u) {
		return &Refusal{outcome.SignOut, "it is a sign-out link by its URL, and following it could end the session"}
	}
	return nil
}
