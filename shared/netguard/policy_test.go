package netguard_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/netguard"
)

func TestOnlyPublicAddressesPassByDefault(t *testing.T) {
	t.Parallel()
	for kind, addrs := range map[string][]string{
		"loopback":          {"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1", "2002:7f00:1::"},
		"private":           {"10.0.0.1", "172.31.255.255", "192.168.1.1", "64:ff9b::a00:1"},
		"link-local":        {"169.254.1.1", "fe80::1", "fe80::1%eth0"},
		"unspecified":       {"0.0.0.0", "0.1.2.3", "::"},
		"carrier-grade NAT": {"100.64.0.1", "100.127.255.255"},
		"multicast":         {"224.0.0.1", "ff02::1"},
		"unique local":      {"fd12::1"},
		"reserved":          {"255.255.255.255", "198.18.0.1", "2001::1", "2001:db8::1", "::7f00:1", "64:ff9b:1::1", "fec0::1"},
	} {
		for _, text := range addrs {
			addr := netip.MustParseAddr(text)
			var blocked *netguard.BlockedError
			require.ErrorAs(t, netguard.Policy{}.Check(addr), &blocked, text)
			assert.Equal(t, kind, blocked.Kind, text)
			for _, part := range []string{addr.Unmap().String(), kind, "--allow-net"} {
				assert.ErrorContains(t, blocked, part)
			}
			assert.NoError(t, netguard.AllowAll().Check(addr))
		}
	}
	for _, text := range []string{"11.0.0.1", "172.32.0.1", "100.128.0.1", "2600::1", "64:ff9b::b00:1"} {
		assert.NoError(t, netguard.Policy{}.Check(netip.MustParseAddr(text)))
	}
	assert.Error(t, netguard.Policy{}.Check(netip.Addr{}))
}

func TestAnEmbeddedAddressIsJudgedAsItself(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		b := [4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "address"))
		public := netguard.Policy{}.Check(netip.AddrFrom4(b)) == nil
		for _, form := range [][16]byte{
			{10: 0xff, 0xff, b[0], b[1], b[2], b[3]},
			{0, 0x64, 0xff, 0x9b, 12: b[0], b[1], b[2], b[3]},
			{0x20, 0x02, b[0], b[1], b[2], b[3], 15: 1},
		} {
			assert.Equal(t, public, netguard.Policy{}.Check(netip.AddrFrom16(form)) == nil)
		}
	})
}

func TestListedNetworksPassAndTheirNeighboursDoNot(t *testing.T) {
	t.Parallel()
	policy, err := netguard.ParsePolicy([]string{"10.1.2.3/16, 127.0.0.2,", "", "fd00::/16", "::ffff:192.168.1.0/120"})
	require.NoError(t, err)
	for text, allowed := range map[string]bool{
		"10.1.200.1": true, "10.2.0.1": false,
		"127.0.0.2": true, "::ffff:127.0.0.2": true, "127.0.0.1": false,
		"fd00::1": true, "fd01::1": false,
		"192.168.1.9": true, "192.168.2.9": false,
	} {
		assert.Equal(t, allowed, policy.Check(netip.MustParseAddr(text)) == nil, text)
	}
}

func TestABadListItemIsNamed(t *testing.T) {
	t.Parallel()
	for _, item := range []string{"intranet", "10.0.0.0/33", "10.0.0", "127.0.0.1:80"} {
		_, err := netguard.ParsePolicy([]string{"10.0.0.0/8," + item})
		assert.ErrorContains(t, err, `"`+item+`"`)
	}
}
