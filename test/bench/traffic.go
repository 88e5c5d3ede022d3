package main

import (
	"net"
	"net/http"
	"regexp"
	"sync"
)

// Traffic is what proxies have seen. All but the open connections and watches only grow.
type Traffic struct {
	OpenConnections, OpenWatches                  int
	Connections, Requests, Lists, Watches, Tokens int
}

// since leaves what is open as it is.
func (t Traffic) since(before Traffic) Traffic {
	t.Connections -= before.Connections
	t.Requests -= before.Requests
	t.Lists -= before.Lists
	t.Watches -= before.Watches
	t.Tokens -= before.Tokens
	return t
}

func (t Traffic) plus(other Traffic) Traffic {
	return Traffic{
		t.OpenConnections + other.OpenConnections, t.OpenWatches + other.OpenWatches,
		t.Connections + other.Connections, t.Requests + other.Requests, t.Lists + other.Lists, t.Watches + other.Watches, t.Tokens + other.Tokens,
	}
}

// counter is shared by the proxies of a server.
type counter struct {
	mu      sync.Mutex
	traffic Traffic
	tokens  map[string]bool
}

func (c *counter) update(change func(*Traffic)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.traffic)
}

var collection = regexp.MustCompile(`^/(api|apis/[^/]+)/[^/]+(/namespaces/[^/]+)?/[^/]+$`)

// addRequest counts a streamed list both as a list and as a watch.
func (c *counter) addRequest(r *http.Request) (done func()) {
	query := r.URL.Query()
	isWatch := query.Get("watch") == "true"
	isList := r.Method == http.MethodGet && collection.MatchString(r.URL.Path) && (!isWatch || query.Get("sendInitialEvents") == "true")
	c.update(func(t *Traffic) {
		c.tokens[r.Header.Get("Authorization")] = true
		t.Requests, t.Tokens = t.Requests+1, len(c.tokens)
		if isList {
			t.Lists++
		}
		if isWatch {
			t.Watches, t.OpenWatches = t.Watches+1, t.OpenWatches+1
		}
	})
	return func() {
		if isWatch {
			c.update(func(t *Traffic) { t.OpenWatches-- })
		}
	}
}

func (c *counter) addConnectionState(_ net.Conn, state http.ConnState) {
	c.update(func(t *Traffic) {
		switch state {
		case http.StateNew:
			t.Connections, t.OpenConnections = t.Connections+1, t.OpenConnections+1
		case http.StateClosed:
			t.OpenConnections--
		default:
		}
	})
}
