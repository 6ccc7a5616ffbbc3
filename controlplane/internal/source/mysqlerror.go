package source

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"syscall"

	"github.com/go-sql-driver/mysql"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
)

const (
	tablePath     = "source.mysql.table"
	partitionPath = "source.mysql.partition"
)

// explain words an error of the driver as a fault or an outage. Its own text is never passed on, since
// that names users, hosts and databases.
func explain(err error, source *config.Source) error {
	server := fmt.Sprintf("the MySQL connection %q", source.Connection)
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return &OutageError{text: server + " " + silence(err)}
	}
	switch refusal.Number {
	case 1040, 1053, 1152, 1158, 1159, 1160, 1161, 1203, 1205, 1213, 1226, 1317, 1412, 1927, 1969, 3024:
		return &OutageError{text: fmt.Sprintf("%s is busy, or cut the query off (error %d)", server, refusal.Number)}
	case 1044, 1045, 1049, 1130, 1698:
		return fault.At(connectionPath, "%s was refused (error %d); the operator should check its user, password and database", server, refusal.Number)
	case 1103, 1146:
		return fault.At(tablePath, "%s has no table %q", server, source.Table)
	case 1142, 1143:
		return fault.At(tablePath, "%s has no table %q that it may read; its user needs SELECT on the whole table", server, source.Table)
	case 1735:
		return fault.At(partitionPath, "the table %q has no partition %q", source.Table, source.Partition)
	case 1747:
		return fault.At(partitionPath, "the table %q has no partitions; leave this out", source.Table)
	}
	return fault.At(tablePath, "%s could not read the table %q: MySQL's error %d", server, source.Table, refusal.Number)
}

// silence says why a server gave no answer.
func silence(err error) string {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return "cannot be reached: " + errno.Error()
	} else if errors.As(err, new(*net.DNSError)) {
		return "cannot be reached: its host's name does not resolve"
	} else if errors.As(err, new(*tls.CertificateVerificationError)) || errors.Is(err, mysql.ErrNoTLS) {
		return "has no TLS certificate that is trusted"
	}
	return "does not answer"
}
