package auth

// CredentialError says that a request does not show who makes it. It never quotes the credential.
type CredentialError struct{ message string }

func (e *CredentialError) Error() string { return e.message }

// ForbiddenError says that a known caller may not do what it asks.
type ForbiddenError struct{ Message string }

func (e *ForbiddenError) Error() string { return e.Message }

const makeKey = "`trawl keys create NAME` makes one, and with `--scope admin` one that manages keys"

// The ways in which a credential fails.
var (
	ErrNoCredential = &CredentialError{"this server needs an API key, as `Authorization: Bearer KEY` or `X-API-Key: KEY`; " + makeKey}
	ErrBadKey       = &CredentialError{"the API key is unknown or revoked; " + makeKey}
	ErrNoSession    = &CredentialError{"send a session's refresh_token in the body, or its access token as `Authorization: Bearer TOKEN`"}
	ErrTicketRoute  = &CredentialError{"a ticket opens only a WebSocket or a download; send a key or a token in a header"}

	errBadToken  = &CredentialError{"the credential is no key, and no token that this server gave for this use"}
	errExpired   = &CredentialError{"the token or ticket has expired; get a new one"}
	errSpent     = &CredentialError{"the refresh token has been used; use the one that was given for it, or sign in again"}
	errEnded     = &CredentialError{"the session has ended, or its key is revoked; sign in again"}
	errOtherPath = &CredentialError{"the ticket is for another path; get one for this path"}
)
