//go:build !peers

package main

import (
	"context"
	"log"
)

func taggedPeers() []contender    { return nil }
func taggedVariants() []contender { return nil }

func compareCharts(context.Context, *server, settings) {
	log.Print("Left out: charts, which needs -tags peers")
}
