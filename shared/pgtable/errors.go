package pgtable

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/trawl/trawl/shared/netguard"
)

// refusalError says why a table is left as it is, in words that hold nothing of the address.
type refusalError struct{ error }

func refuse(format string, args ...any) error { return refusalError{fmt.Errorf(format, args...)} }

// exportError is a failure of the export, and not of the table's database.
type exportError struct{ error }

// explain words an error anew, since those of the driver and the network name hosts and users.
func (a Address) explain(err error) error {
	if err == nil {
		return nil
	} else if export, ok := errors.AsType[exportError](err); ok {
		return export.error
	} else if refusal, ok := errors.AsType[refusalError](err); ok {
		return refusal.error
	} else if reply, ok := errors.AsType[*pgconn.PgError](err); ok {
		return a.explainReply(reply)
	} else if blocked, ok := errors.AsType[*netguard.BlockedError](err); ok {
		return fmt.Errorf("the database's host is not a public address (%s); whoever runs Trawl can allow it with --allow-net", blocked.Kind)
	} else if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the database's host name was not found")
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("the database's certificate is not trusted")
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	switch {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, syscall.ECONNREFUSED):
		return errors.New("the database's host refused the connection")
	case errors.Is(err, context.DeadlineExceeded), pgconn.Timeout(err):
		return errors.New("the database did not answer in time")
	case connecting:
		return errors.New("no connection to the database could be made; check its host, port and sslmode")
	}
	return errors.New("the connection to the database broke")
}

func (a Address) explainReply(reply *pgconn.PgError) error {
	switch {
	case strings.HasPrefix(reply.Code, "28"):
		return errors.New("the database refused the login; check the user, the password and pg_hba.conf")
	case reply.Code == "3D000":
		return errors.New("the server has no database of that name")
	case reply.Code == "55P03":
		return errors.New("the table is locked by another session")
	}
	message := reply.Message
	if a.config.Password != "" {
		message = strings.ReplaceAll(message, a.config.Password, "…")
	}
	for _, name := range []string{a.config.Host, a.config.Database, a.config.User} {
		if word, err := regexp.Compile(`\b` + regexp.QuoteMeta(name) + `\b`); err == nil && name != "" {
			message = word.ReplaceAllString(message, "…")
		}
	}
	return fmt.Errorf("the database said: %.300s (SQLSTATE %.5s)", strings.ToValidUTF8(message, "?"), strings.ToValidUTF8(reply.Code, "?"))
}
