//go:build peers

package main

func taggedPeers() []contender { return []contender{gardener, kro, helmAction} }

// taggedVariants differ from a peer only where there is a Job.
func taggedVariants() []contender { return []contender{helmWithHooks} }
