package controlplane

import "github.com/trawl/trawl/controlplane/internal/ownership"

// Installation tells a database from its copies, which must not delete what the original still uses.
type Installation = ownership.Installation
