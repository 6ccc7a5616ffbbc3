package e2e

import (
	"net/http"
	"testing"
)

func TestHealthFailsWhileTheDatabaseIsReadOnly(t *testing.T) {
	a := newAging(t)
	health := func() answer { return a.get(t, "/api/v1/health") }
	health().is(t, http.StatusOK, nil)
	for _, step := range []struct {
		readOnly string
		status   int
	}{{"on", http.StatusServiceUnavailable}, {"off", http.StatusOK}} {
		must(a.db.Exec(t.Context(), `ALTER SYSTEM SET default_transaction_read_only = `+step.readOnly))
		must(a.db.Exec(t.Context(), `SELECT pg_reload_conf()`))
		until(t, "health to follow", func() bool { return health().status == step.status })
	}
}
