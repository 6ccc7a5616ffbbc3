package demo

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
)

// redesignPath is the switch: POST turns the redesign on, and DELETE turns it off.
const redesignPath = "/redesign"

// design says in which markup the product list and the product pages are served.
type design struct{ redesigned atomic.Bool }

// page renders the named template, or its redesigned twin.
func (d *design) page(name string, data any) http.HandlerFunc {
	first, second := page(name, data), page("redesigned-"+name, data)
	return func(w http.ResponseWriter, r *http.Request) {
		if d.redesigned.Load() {
			second(w, r)
		} else {
			first(w, r)
		}
	}
}

func (d *design) addSwitch(mux *http.ServeMux) {
	for method, on := range map[string]bool{http.MethodPost: true, http.MethodDelete: false} {
		mux.HandleFunc(method+" "+redesignPath, func(w http.ResponseWriter, _ *http.Request) {
			d.redesigned.Store(on)
			w.WriteHeader(http.StatusNoContent)
		})
	}
}

// Redesign turns the redesign on or off at the site that is being served at address.
func Redesign(ctx context.Context, address string, on bool) error {
	method := http.MethodDelete
	if on {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+address+redesignPath, nil)
	if err != nil {
		return fmt.Errorf("%q is no address: %w", address, err)
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("no demo site answers at %s: %w", address, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		return fmt.Errorf("the server at %s is not the demo site: it answered %s", address, response.Status)
	}
	return nil
}
