package kube

import (
	"fmt"
	"sync"
	"time"
)

const (
	// freeRepairs is how often a reverted change is put back at once.
	freeRepairs = 3
	firstPause  = time.Minute
	maxPause    = 30 * time.Minute
	// truce is how long a change must stand for the count to start again.
	truce = 10 * time.Minute
)

// contests counts how often our changes to other people's workloads were reverted, since each round restarts pods.
type contests struct {
	mu      sync.Mutex
	byScope map[scopeKey]map[string]*contest
}

type contest struct {
	content string
	repairs int
	wrote   time.Time
	// resume is when the present pause ends.
	resume time.Time
}

// check returns an error if writing content to the subject again has to wait.
func (c *contests) check(key scopeKey, subject, content string, now time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	fight := c.byScope[key][subject]
	if fight == nil || fight.content != content {
		return nil
	}
	if fight.resume.IsZero() && now.Sub(fight.wrote) > truce {
		fight.repairs = 0
	}
	if fight.repairs < freeRepairs {
		return nil
	}
	if fight.resume.IsZero() {
		fight.resume = now.Add(min(firstPause<<min(fight.repairs-freeRepairs, 5), maxPause))
	}
	if now.Before(fight.resume) {
		return &contestedError{repairs: fight.repairs, resume: fight.resume, now: now}
	}
	return nil
}

func (c *contests) wrote(key scopeKey, subject, content string, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := &contest{content: content, wrote: now}
	if last := c.byScope[key][subject]; last != nil && last.content == content {
		next.repairs = last.repairs + 1
	}
	if c.byScope == nil {
		c.byScope = map[scopeKey]map[string]*contest{}
	}
	if c.byScope[key] == nil {
		c.byScope[key] = map[string]*contest{}
	}
	c.byScope[key][subject] = next
}

func (c *contests) forget(key scopeKey, subject string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if delete(c.byScope[key], subject); len(c.byScope[key]) == 0 {
		delete(c.byScope, key)
	}
}

func (c *contests) forgetScope(key scopeKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byScope, key)
}

type contestedError struct {
	repairs     int
	resume, now time.Time
}

func (e *contestedError) Error() string {
	return fmt.Sprintf("%v: our change was reverted %d times in a row; the next try is at %s",
		ErrContested, e.repairs+1, e.resume.UTC().Format(time.RFC3339))
}

func (e *contestedError) Unwrap() error             { return ErrContested }
func (e *contestedError) Reason() string            { return "Contested" }
func (e *contestedError) RetryAfter() time.Duration { return e.resume.Sub(e.now) }
