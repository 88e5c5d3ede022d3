package template

import "sync"

const maxCacheBytes = 16 << 20

var programs programCache

// programCache is emptied when full. An operator's templates fit many times over, so only a flood of distinct ones
// fills it, and no order of eviction would help then.
type programCache struct {
	mu       sync.RWMutex
	bySource map[string]*program
	bytes    int
}

func (c *programCache) get(source string) (*program, error) {
	c.mu.RLock()
	p := c.bySource[source]
	c.mu.RUnlock()
	if p != nil {
		return p, nil
	}
	p, err := compile(source)
	if err != nil {
		return nil, err
	}
	// The text is held as source and in the tree, and a step is a node with its hooks.
	size := 1024 + 2*len(source) + 512*p.steps
	if size > maxCacheBytes/4 {
		return p, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bySource == nil || c.bytes+size > maxCacheBytes {
		c.bySource, c.bytes = map[string]*program{}, 0
	}
	c.bySource[source] = p
	c.bytes += size
	return p, nil
}
