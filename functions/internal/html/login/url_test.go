package login

import "testing"

func TestOnlyThePathsEndNamesALogin(t *testing.T) {
	for path, want := range map[string]bool{
		"/login": true, "/a/b/LogIn/": true, "/a/wp-login.php": true, "/a/login.do;id=1/": true,
		"/a/sessions/new": true, "/Session/NEW.html/": true, "/new/login": true,
		"": false, "/": false, "login": false, "/login//": false, "/login/help": false, "/blogin": false,
		"/new": false, "/login/new": false, "session/new": false, "/session/news": false,
	} {
		if got := isLoginPath(path); got != want {
			t.Errorf("isLoginPath(%q) = %v", path, got)
		}
	}
}
