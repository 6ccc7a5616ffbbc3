// Package localstack wires Trawl's parts into a running process.
//
// Every command and role starts the same way, through [Start]. The [Role] says which parts run in
// the process. The [Settings] say where Postgres, Redis, the queue and the archive are: each is the
// one that its variable names, or else a local one. A Google client is made only when its variable
// is set, so nothing looks for cloud credentials on a laptop.
package localstack
