package webconn

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/proxy"

	"github.com/trawl/trawl/shared/netfault"
)

// tunnelTimeout covers reaching the proxy and its reaching the target.
const tunnelTimeout = 30 * time.Second

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// Forwards reports whether a proxy is sent the requests for http URLs themselves, in the absolute form.
func Forwards(proxy *url.URL) bool {
	return proxy != nil && (proxy.Scheme == "http" || proxy.Scheme == "https")
}

func (d *Dialer) proxyAddress() string {
	u := d.config.Proxy
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), proxyPorts[u.Scheme]))
}

// forwarder is a proxy that Forwards as net/http is to see it: without the TLS that dialProxy adds.
func (d *Dialer) forwarder() *url.URL {
	if !Forwards(d.config.Proxy) {
		return nil
	}
	return &url.URL{Scheme: "http", User: d.config.Proxy.User, Host: d.proxyAddress()}
}

func (d *Dialer) dialProxy(ctx context.Context) (net.Conn, error) {
	conn, err := d.config.Dial(ctx, "tcp", d.proxyAddress())
	if err != nil {
		return nil, netfault.AtProxy(err)
	} else if d.config.Proxy.Scheme != "https" {
		return conn, nil
	}
	// Its missing issuers could only be fetched through itself.
	secure, err := d.handshake(ctx, conn, d.config.Proxy.Hostname(), nil, nil)
	if err != nil {
		_ = conn.Close()
		return nil, netfault.AtProxy(err)
	}
	return secure, nil
}

// tunnel asks the proxy for a stream to address.
func (d *Dialer) tunnel(ctx context.Context, address string) (stream net.Conn, err error) {
	ctx, cancel := context.WithTimeout(ctx, tunnelTimeout)
	defer cancel()
	conn, err := d.dialProxy(ctx)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	if Forwards(d.config.Proxy) {
		stream, err = askHTTP(conn, d.config.Proxy.User, address)
	} else {
		stream, err = askSOCKS(conn, d.config.Proxy.User, address)
	}
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
	}
	return stream, err
}

func askHTTP(conn net.Conn, user *url.Userinfo, address string) (net.Conn, error) {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{"User-Agent": {""}}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}

	limited := &io.LimitedReader{R: conn, N: netfault.MaxHeaderBytes}
	reader := bufio.NewReader(limited)
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		return nil, err
	}
	if err := netfault.CheckTunnel(address, response.StatusCode); err != nil {
		return nil, err
	}
	limited.N = math.MaxInt64
	return bufferedConn{conn, reader}, nil
}

func askSOCKS(conn net.Conn, user *url.Userinfo, address string) (net.Conn, error) {
	var auth *proxy.Auth
	if user != nil {
		password, _ := user.Password()
		auth = &proxy.Auth{User: user.Username(), Password: password}
	}
	socks, err := proxy.SOCKS5("tcp", conn.RemoteAddr().String(), auth, dialled{conn})
	if err != nil {
		return nil, err
	}
	return socks.Dial("tcp", address)
}

// dialled is a proxy.Dialer of a connection that is already open.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }

// bufferedConn is a connection some of whose bytes may already be in reader.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(b []byte) (int, error) { return c.reader.Read(b) }
