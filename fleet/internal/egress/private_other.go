//go:build !linux

package egress

import "net"

// private returns l as it is, since only Linux is asked who owns a connection.
func private(l net.Listener) net.Listener { return l }
