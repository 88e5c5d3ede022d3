package main

import (
	"context"
	"net"
	"sync"
	"syscall"
	"time"
)

// network is a process's way to the server, which can go down.
type network struct {
	mu      sync.Mutex
	open    []net.Conn
	down    bool
	refused int
}

func (n *network) dial(ctx context.Context, kind, address string) (net.Conn, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.down {
		n.refused++
		return nil, &net.OpError{Op: "dial", Net: kind, Err: syscall.ECONNREFUSED}
	}
	conn, err := (&net.Dialer{}).DialContext(ctx, kind, address)
	if err == nil {
		n.open = append(n.open, conn)
	}
	return conn, err
}

// outage ends all connections, refuses new ones for a while, and returns how many it has refused.
func (n *network) outage(d time.Duration) int {
	n.mu.Lock()
	for _, conn := range n.open {
		_ = conn.Close() // It may have ended already.
	}
	n.open, n.down, n.refused = nil, true, 0
	n.mu.Unlock()
	time.Sleep(d)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.down = false
	return n.refused
}
