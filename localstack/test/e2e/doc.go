// Package e2e tests Trawl as its users meet it: the real binary, in real processes, crawling sites
// that the tests serve on loopback. It has no code but its tests.
//
// A test that calls forBoth runs on the embedded stack and on the split one. It checks what a
// caller or the origin server would see, and every job that it waits for is audited.
package e2e
