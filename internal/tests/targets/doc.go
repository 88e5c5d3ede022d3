// Package targets tests an operator whose objects are in other clusters, or are written as other identities.
package targets
