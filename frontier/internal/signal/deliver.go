package signal

import "fmt"

// News is what a dispatcher has not yet been told.
type News struct {
	// Changed has each job that changed.
	Changed map[int32]Standing
	// Missed is set if announcements may have been lost, so that any job may have changed.
	Missed bool
	// FleetClaimed is set if the fleet took a batch.
	FleetClaimed bool
}

// HasNews is signalled when TakeNews has something, or a batch was claimed.
func (s *Session) HasNews() <-chan struct{} {
	return s.hasNews
}

// TakeNews returns and clears the news. It is for the process's one dispatcher.
func (s *Session) TakeNews() (news News) {
	s.mu.Lock()
	defer s.mu.Unlock()
	news, s.news = s.news, News{}
	return news
}

// Watch returns a channel that is signalled after the job has changed, and a function that ends
// the watch. Signals merge, so a slow watcher holds up nobody.
func (s *Session) Watch(job int32) (changed <-chan struct{}, stop func()) {
	watcher := make(chan struct{}, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers[job] == nil {
		s.watchers[job] = map[chan struct{}]bool{}
	}
	s.watchers[job][watcher] = true
	return watcher, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if delete(s.watchers[job], watcher); len(s.watchers[job]) == 0 {
			delete(s.watchers, job)
		}
	}
}

func (s *Session) deliver(payload string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kind, ok := standIns[payload]; ok {
		for watcher := range s.watchers[kind] {
			nudge(watcher)
		}
		return
	}
	s.news.FleetClaimed = s.news.FleetClaimed || payload == FleetClaimed
	var (
		job      int32
		standing Standing
	)
	if _, err := fmt.Sscan(payload, &job, &standing.Priority, &standing.Tenant); err == nil {
		if s.news.Changed == nil {
			s.news.Changed = map[int32]Standing{}
		}
		s.news.Changed[job] = standing
		for watcher := range s.watchers[job] {
			nudge(watcher)
		}
	}
	nudge(s.hasNews)
}

func (s *Session) missed() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.news.Missed = true
	for _, watchers := range s.watchers {
		for watcher := range watchers {
			nudge(watcher)
		}
	}
	nudge(s.hasNews)
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
