// Package delay combines the delays after which a step asks to be repeated.
package delay

import "time"

// Earlier returns the shorter of two delays, of which zero means none.
func Earlier(a, b time.Duration) time.Duration {
	if a <= 0 || b > 0 && b < a {
		return max(b, 0)
	}
	return a
}
