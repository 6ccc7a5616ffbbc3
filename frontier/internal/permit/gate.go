package permit

// gate lines up a process's callers for one host, so that only the first of them talks to Redis.
// It exists while someone waits at it or holds a permit. Its counts are guarded by Issuer.mu.
type gate struct {
	host  string
	head  chan struct{}
	freed chan struct{}

	waiting, inFlight int
	// returned holds the permits that the next call to Redis is to hand back.
	returned []any
}

func (i *Issuer) join(host string) *gate {
	i.mu.Lock()
	defer i.mu.Unlock()
	g := i.gates[host]
	if g == nil {
		g = &gate{host: host, head: make(chan struct{}, 1), freed: make(chan struct{}, 1)}
		i.gates[host] = g
	}
	g.waiting++
	return g
}

// leave ends a wait. The last to leave gets the returned permits, which it must hand back.
func (i *Issuer) leave(g *gate) (returned []any) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if g.waiting--; g.waiting == 0 {
		returned, g.returned = g.returned, nil
	}
	i.dropIfIdle(g)
	return returned
}

// vacate frees a place. If id is set and someone waits, they are left to hand it back.
func (i *Issuer) vacate(g *gate, id string) (passedOn bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	g.inFlight--
	if passedOn = id != "" && g.waiting > 0; passedOn {
		g.returned = append(g.returned, id)
	}
	select {
	case g.freed <- struct{}{}:
	default:
	}
	i.dropIfIdle(g)
	return passedOn
}

func (i *Issuer) dropIfIdle(g *gate) {
	if g.waiting == 0 && g.inFlight == 0 {
		delete(i.gates, g.host)
	}
}

func (i *Issuer) occupy(g *gate) {
	i.mu.Lock()
	defer i.mu.Unlock()
	g.inFlight++
}

func (i *Issuer) inFlight(g *gate) int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return g.inFlight
}

func (i *Issuer) takeReturned(g *gate) (returned []any) {
	i.mu.Lock()
	defer i.mu.Unlock()
	returned, g.returned = g.returned, nil
	return returned
}
