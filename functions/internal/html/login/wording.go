package login

import (
	"regexp"
	"slices"
	"strings"
)

const signInWords = `(?:log|sign)[ -]?[io]n|anmelden|anmeldung|einloggen|connexion|se connecter|connectez-vous|identifiez-vous|` +
	`iniciar sesión|inicia sesión|inicio de sesión|acceder|accedi|entrar|iniciar sessão|inloggen|aanmelden|logga in|logg inn|log ind|` +
	`kirjaudu(?: sisään)?|zaloguj(?: się)?|logowanie|přihlášení|giriş(?: yap)?|вход|войти|авторизация|ログイン|サインイン|登录|登入|로그인|đăng nhập|masuk`

var (
	// loginName matches "Sign in", "Member login" and "Log in to Acme", and not "Login tips" or "How to log in".
	loginName = regexp.MustCompile(`(?i)^(?:` +
		`(?:please |bitte |veuillez |you must |you need to )?(?:` + signInWords + `)` +
		`(?: (?:required|page|form|again|first|here|erforderlich|requise)| (?:to|or|with your|bei|à|en) .{1,40})?` +
		`|(?:[\pL\pN]+ ){1,2}(?:login|logon|sign-in)|(?:member|customer|user|staff|account) (?:log|sign) in` +
		`|(?:authentication|authori[sz]ation|password) required|(?:your )?session (?:has )?(?:expired|timed out|ended))$`)
	titleParts = regexp.MustCompile(`\s[-–—·•»«‹›/]\s|\s*[|:.,!]+\s*`)

	// loginTalk matches a line that is part of signing in, or small print, and so no content.
	loginTalk = regexp.MustCompile(`(?i)` + signInWords + `|(?:logged|signed) (?:in|out)|passw|user ?name|session|sitzung|account|register|sign up|remember me|` +
		`members only|authori[sz]ed|welcome|credentials|please|enter your|to continue|mot de passe|contraseña|wachtwoord|senha|парол|©|copyright|privacy|powered by`)

	refusalWords = regexp.MustCompile(`(?i)\b(?:wrong|invalid|incorrect|bad) (?:[\w/-]+ (?:or|and) )?(?:password|credentials|login|user ?name)|` +
		`\b(?:password|credentials) (?:is |are |was )?(?:wrong|invalid|incorrect)|\b(?:login|sign[ -]in|authentication) failed`)
)

// namesLogin reports whether a title or heading, or a part of it such as a site's name leaves, names a login page.
func namesLogin(title string) bool {
	return len(title) <= 200 && slices.ContainsFunc(titleParts.Split(title, -1), func(part string) bool {
		return loginName.MatchString(strings.TrimSpace(part))
	})
}
