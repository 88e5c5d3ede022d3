//go:build !peers

package main

func taggedPeers() []contender { return nil }
