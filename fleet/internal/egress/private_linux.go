package egress

import (
	"encoding/binary"
	"errors"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// private keeps other users' processes from the Upstream's credentials and the named hosts. A proxy
// password would do so too, but Playwright then pauses every request of a page to supply it.
// Where the kernel does not tell who owns a socket, as in gVisor, it returns l as it is.
func private(l net.Listener) net.Listener {
	self, err := describe(l.Addr().(*net.TCPAddr), &net.TCPAddr{})
	if err != nil || self.UID != uint32(os.Geteuid()) {
		return l
	}
	return userListener{l, self.UID}
}

// userListener accepts the connections of one user, and closes all others.
type userListener struct {
	net.Listener
	uid uint32
}

func (l userListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		peer, err := describe(conn.RemoteAddr().(*net.TCPAddr), conn.LocalAddr().(*net.TCPAddr))
		// A socket that its process has closed has no inode and passes for root's. For one that is
		// gone, the kernel may describe a listener on the same port.
		if err == nil && peer.UID == l.uid && peer.Inode != 0 && peer.State != unix.BPF_TCP_LISTEN {
			return conn, nil
		}
		_ = conn.Close()
	}
}

// These are the messages of sock_diag(7).
type (
	socketID struct {
		SourcePort, DestinationPort [2]byte
		Source, Destination         [16]byte
		_                           uint32
		Cookie                      uint64
	}
	diagRequest struct {
		Header           unix.NlMsghdr
		Family, Protocol uint8
		_                [6]byte
		ID               socketID
	}
	diagReply struct {
		Header     unix.NlMsghdr
		_, State   uint8
		_          [2]byte
		_          socketID
		_          [3]uint32
		UID, Inode uint32
	}
)

// describe asks the kernel about one TCP socket, which costs a lookup in a hash table.
func describe(local, remote *net.TCPAddr) (diagReply, error) {
	const anyCookie = ^uint64(0)
	request := diagRequest{Family: unix.AF_INET, Protocol: unix.IPPROTO_TCP, ID: socketID{Cookie: anyCookie}}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	binary.BigEndian.PutUint16(request.ID.SourcePort[:], uint16(local.Port))
	binary.BigEndian.PutUint16(request.ID.DestinationPort[:], uint16(remote.Port))
	copy(request.ID.Source[:], local.IP.To4())
	copy(request.ID.Destination[:], remote.IP.To4())

	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return diagReply{}, err
	}
	socket := os.NewFile(uintptr(fd), "sock_diag")
	defer socket.Close()
	if err := binary.Write(socket, binary.NativeEndian, request); err != nil {
		return diagReply{}, err
	}
	// The reply is queued before the write returns.
	var reply diagReply
	message := make([]byte, binary.Size(reply))
	if _, err := unix.Read(fd, message); err != nil {
		return diagReply{}, err
	}
	if _, err := binary.Decode(message, binary.NativeEndian, &reply); err != nil {
		return diagReply{}, err
	}
	if reply.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
		return diagReply{}, errors.New("the kernel knows no such socket")
	}
	return reply, nil
}
