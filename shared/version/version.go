// Package version tells which Trawl this is.
package version

// Number is the version of this build.
const Number = "0.1.0"
