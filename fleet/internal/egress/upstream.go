package egress

import (
	"bufio"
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

// chainTimeout covers reaching the Upstream and its reaching the target.
const chainTimeout = 30 * time.Second

func isSOCKS(u *url.URL) bool { return u.Scheme == "socks5" || u.Scheme == "socks5h" }

// chain asks the Upstream for a stream to target.
func (p *Proxy) chain(ctx context.Context, target endpoint) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, chainTimeout)
	defer cancel()
	upstream := p.config.Upstream
	conn, err := p.dial(ctx, "tcp", endpointOf(upstream).address())
	if err != nil {
		return nil, netfault.AtProxy(err)
	}

	ask := p.askHTTP
	if isSOCKS(upstream) {
		ask = p.askSOCKS
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	stream, err := ask(ctx, conn, target)
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
	}
	return stream, err
}

func (p *Proxy) askHTTP(ctx context.Context, conn net.Conn, target endpoint) (net.Conn, error) {
	upstream := p.config.Upstream
	if upstream.Scheme == "https" {
		secure, err := p.handshake(ctx, conn, upstream.Hostname(), nil)
		if err != nil {
			return nil, netfault.AtProxy(err)
		}
		conn = secure
	}
	request := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: target.address()}, Host: target.address(),
		Header: http.Header{"User-Agent": {""}},
	}
	if user := upstream.User; user != nil {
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
	if err := netfault.CheckTunnel(ctx, upstream, request, response); err != nil {
		return nil, err
	}
	limited.N = math.MaxInt64
	return bufferedConn{conn, reader}, nil
}

func (p *Proxy) askSOCKS(_ context.Context, conn net.Conn, target endpoint) (net.Conn, error) {
	var auth *proxy.Auth
	if user := p.config.Upstream.User; user != nil {
		password, _ := user.Password()
		auth = &proxy.Auth{User: user.Username(), Password: password}
	}
	socks, err := proxy.SOCKS5("tcp", conn.RemoteAddr().String(), auth, dialled{conn})
	if err != nil {
		return nil, err
	}
	return socks.Dial("tcp", target.address())
}

// dialled is a proxy.Dialer of a connection that is already open.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }
