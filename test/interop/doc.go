// Package interop tests deploykit against Gardener's own code: its interfaces, API server, extension
// controller, deployers, readiness check and image vectors. It is a module of its own, so that none of that
// enters a user's build.
package interop
