package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

func TestTheBytesWrittenAreLinearInTheNodesThatChangeTheRecord(t *testing.T) {
	// Long names make the record large with few nodes.
	kind := recordingNode{add: func(g *component.Graph, s *kube.Scope, name string, previous *component.Node) *component.Node {
		return chainedLazyNodes.add(g, s, strings.Repeat("long-", 40)+name, previous)
	}}
	const nodes = 70
	few, many := measureRecord(t.Context(), shared(), kind, nodes), measureRecord(t.Context(), shared(), kind, 2*nodes)
	assert.Equal(t, 2*nodes-1, int(many.deploy.recordWrites), "each node changes the record")
	assert.Less(t, many.deploy.sent, 2*few.deploy.sent)
	assert.Less(t, (many.deploy.sentToRecord-few.deploy.sentToRecord)/nodes, float64(few.stored)/4, "a further node writes only a part")
	assert.Less(t, many.teardown.sent, 2.1*few.teardown.sent)
}
