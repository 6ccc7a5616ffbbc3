package demo

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

// Token is the bearer token that /api/orders asks for.
const Token = "demo-shop-token"

// order has an id that a float64 would round.
type order struct {
	ID       int64  `json:"id"`
	URL      string `json:"url"`
	Item     string `json:"item"`
	Quantity int    `json:"quantity"`
}

func addAPI(mux *http.ServeMux) {
	var orders []order
	for i, p := range products {
		id := 9007199254740993001 + int64(i)
		o := order{ID: id, URL: fmt.Sprint("/api/orders/", id), Item: p.Name, Quantity: i + 1}
		orders = append(orders, o)
		mux.Handle("GET "+o.URL, signedIn(func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, o) }))
	}
	mux.Handle("GET /api/orders", signedIn(orderList(orders)))
	mux.HandleFunc("GET /api/prices", priceList)
}

// priceList is paged by ?offset and ?limit.
func priceList(w http.ResponseWriter, r *http.Request) {
	type price struct {
		SKU   string      `json:"sku"`
		Name  string      `json:"name"`
		Price json.Number `json:"price"`
	}
	rest := products[count(r, "offset", 0, len(products)):]
	prices := []price{}
	for _, p := range rest[:count(r, "limit", len(rest), len(rest))] {
		prices = append(prices, price{p.SKU, p.Name, json.Number(p.Price)})
	}
	writeJSON(w, map[string]any{"total": len(products), "prices": prices})
}

// count reads a query parameter that is a number from 0 to most.
func count(r *http.Request, name string, fallback, most int) int {
	n, err := strconv.Atoi(r.URL.Query().Get(name))
	if err != nil || n < 0 {
		return fallback
	}
	return min(n, most)
}

// orderList is paged by ?cursor, which each page gives for the next.
func orderList(orders []order) http.HandlerFunc {
	const ordersPerPage = 2
	type entry struct {
		ID  int64  `json:"id"`
		URL string `json:"url"`
	}
	cursorAt := func(o order) string { return strconv.FormatInt(o.ID, 36) }
	return func(w http.ResponseWriter, r *http.Request) {
		cursor := r.URL.Query().Get("cursor")
		first := slices.IndexFunc(orders, func(o order) bool { return cursor == "" || cursor == cursorAt(o) })
		if first < 0 {
			http.Error(w, "unknown cursor", http.StatusBadRequest)
			return
		}
		var list struct {
			Orders []entry `json:"orders"`
			Next   *string `json:"next_cursor"`
		}
		for _, o := range orders[first:] {
			if len(list.Orders) == ordersPerPage {
				list.Next = new(cursorAt(o))
				break
			}
			list.Orders = append(list.Orders, entry{o.ID, o.URL})
		}
		writeJSON(w, list)
	}
}

func signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Token {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "a bearer token is needed", http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // The data is fixed, so only a client that left can fail it.
}
