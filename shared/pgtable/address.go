package pgtable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/netguard"
)

// errAddress stands for every parser's error, which would quote the address.
var errAddress = errors.New("the address is not like postgres://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=require; " +
	"write any @, /, ?, # or % in a password as %40, %2F, %3F, %23 or %25")

// Address is a database to connect to.
type Address struct{ config *pgx.ConnConfig }

// IsAddress reports whether text is meant as a Postgres URL.
func IsAddress(text string) bool {
	return strings.HasPrefix(text, "postgres://") || strings.HasPrefix(text, "postgresql://")
}

// OwnAddress reads the address that this process's own user gave. As with psql, PG* variables and
// ~/.pgpass fill in what it leaves out.
func OwnAddress(text string) (Address, error) {
	config, err := pgx.ParseConfig(text)
	// With an @ there, a part of the password would be looked up as a host, or sent as a name.
	if err != nil || strings.Contains(config.Host+config.Database, "@") {
		return Address{}, errAddress
	}
	return Address{config}, nil
}

// options are the parameters that a tenant's address may have, and their defaults.
var options = map[string]string{
	"sslmode": "prefer", "sslnegotiation": "postgres", "channel_binding": "prefer", "target_session_attrs": "any", "connect_timeout": "0",
	"application_name": "", "options": "", "search_path": "",
}

// pinned are the settings that would otherwise come from this process's environment or home folder.
var pinned = map[string]string{
	"passfile": "", "sslkey": "", "sslcert": "", "sslrootcert": "", "sslpassword": "", "sslcertmode": "disable", "sslsni": "1",
	"require_auth": "", "min_protocol_version": "3.0", "max_protocol_version": "3.0",
}

// GuardedAddress reads a tenant's address. It is reached only by TCP through dialer, and borrows
// no credential, file or setting of this process.
func GuardedAddress(text string, dialer *netguard.Dialer) (Address, error) {
	settings, err := settingsOf(strings.TrimSpace(text))
	if err != nil {
		return Address{}, err
	}
	var spelled strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for name, value := range settings {
		fmt.Fprintf(&spelled, "%s='%s' ", name, escape.Replace(value))
	}
	config, err := pgx.ParseConfig(spelled.String())
	if err != nil {
		return Address{}, errAddress
	}
	maps.DeleteFunc(config.RuntimeParams, func(name, _ string) bool { return settings[name] == "" })
	// The dialer resolves each name itself, and connects to what it has checked.
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if network != "tcp" {
			return nil, errSocket
		}
		return dialer.DialContext(ctx, network, address)
	}
	return Address{config}, nil
}

var errSocket = errors.New("the address must name a user and a host; a Unix socket cannot be used")

func settingsOf(text string) (map[string]string, error) {
	u, err := url.Parse(text)
	if err != nil || !IsAddress(text) || u.Fragment != "" || strings.Contains(u.Path, "@") {
		return nil, errAddress
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, errAddress
	}
	var hosts, ports []string
	for server := range strings.SplitSeq(u.Host, ",") {
		one := url.URL{Host: server}
		if one.Hostname() == "" || strings.ContainsAny(one.Hostname(), `/\`) || u.User.Username() == "" {
			return nil, errSocket
		}
		hosts, ports = append(hosts, one.Hostname()), append(ports, cmp.Or(one.Port(), "5432"))
	}
	settings := maps.Clone(options)
	maps.Copy(settings, pinned)
	for name := range query {
		if _, allowed := options[name]; !allowed && (name != "sslrootcert" || query.Get(name) != "system") {
			return nil, fmt.Errorf("the address has a parameter that a sink does not take; those are %s and sslrootcert=system",
				strings.Join(slices.Sorted(maps.Keys(options)), ", "))
		}
		settings[name] = query.Get(name)
	}
	settings["host"], settings["port"], settings["user"] = strings.Join(hosts, ","), strings.Join(ports, ","), u.User.Username()
	settings["password"], _ = u.User.Password()
	settings["dbname"] = cmp.Or(strings.TrimPrefix(u.Path, "/"), settings["user"])
	return settings, nil
}
