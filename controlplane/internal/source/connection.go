package source

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
)

const (
	variablePrefix = "TRAWL_MYSQL_"
	tenantsSuffix  = "_TENANTS"

	connectionPath = "source.mysql.connection"

	dialTime = 10 * time.Second
	// silenceTime is how long a server may say nothing. Less fails a view that is slow to start.
	silenceTime = 5 * time.Minute
)

// Connections holds the operator's variables: TRAWL_MYSQL_<NAME> is a DSN or a URL, and
// TRAWL_MYSQL_<NAME>_TENANTS names the tenants that may use it besides the default one.
type Connections map[string]string

// ReadConnections picks them out of an environment in the form of os.Environ.
func ReadConnections(environ []string) Connections {
	connections := Connections{}
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, variablePrefix) {
			connections[strings.ToUpper(name)] = strings.TrimSpace(value)
		}
	}
	return connections
}

// connect gives another's connection the same answer as one that does not exist.
func (r *Reader) connect(ctx context.Context, tenant uuid.UUID, name string) (*sql.DB, error) {
	variable := variablePrefix + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	allowed := tenant == database.DefaultTenant
	if !allowed {
		var own string
		if err := r.DB.QueryRow(ctx, `SELECT name FROM tenants WHERE id = $1`, tenant).Scan(&own); err != nil {
			return nil, &OutageError{text: "Trawl's own database cannot be read", cause: err}
		}
		allowed = slices.ContainsFunc(strings.Split(r.MySQL[variable+tenantsSuffix], ","), func(given string) bool {
			return strings.TrimSpace(given) == own
		})
	}
	if !allowed || r.MySQL[variable] == "" || strings.HasSuffix(variable, tenantsSuffix) {
		return nil, fault.At(connectionPath, "you have no MySQL connection %.64q; the operator names one with %.80s, and gives it to tenants with %.80[2]s%s",
			name, variable, tenantsSuffix)
	}
	connector, err := connectorOf(r.MySQL[variable])
	if err != nil { // it may quote the password
		return nil, fault.At(connectionPath, "the server's %s is neither mysql://USER:PASSWORD@HOST:PORT/DATABASE nor a DSN that names a database", variable)
	}
	return sql.OpenDB(connector), nil
}

func connectorOf(text string) (driver.Connector, error) {
	config, err := parseDSN(text)
	if err != nil {
		return nil, err
	} else if config.DBName == "" {
		return nil, errors.New("no database")
	}
	// A cursor is a key as text, which must mean the same in every session.
	if config.Params == nil {
		config.Params = map[string]string{}
	}
	config.Params["time_zone"], config.ParseTime, config.ColumnsWithAlias = "'+00:00'", false, false
	config.InterpolateParams, config.MultiStatements, config.AllowAllFiles = false, false, false
	config.Timeout, config.ReadTimeout = cmp.Or(config.Timeout, dialTime), cmp.Or(config.ReadTimeout, silenceTime)
	config.Logger = &mysql.NopLogger{} // its lines hold the address
	if err := config.Apply(mysql.Charset("utf8mb4", "")); err != nil {
		return nil, err
	}
	return mysql.NewConnector(config)
}

// parseDSN takes the driver's own form, or a URL whose query holds the driver's parameters.
func parseDSN(text string) (*mysql.Config, error) {
	if !strings.HasPrefix(text, "mysql://") && !strings.HasPrefix(text, "mariadb://") {
		return mysql.ParseDSN(text)
	}
	u, err := url.Parse(text)
	if err != nil {
		return nil, err
	}
	query := u.Query()
	network, address := "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306"))
	if socket := query.Get("socket"); socket != "" {
		network, address = "unix", socket
		query.Del("socket")
	}
	config, err := mysql.ParseDSN(network + "(" + address + ")/?" + query.Encode())
	if err != nil {
		return nil, err
	}
	config.User, config.DBName = u.User.Username(), strings.TrimPrefix(u.Path, "/")
	config.Passwd, _ = u.User.Password()
	return config, nil
}
