package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheRotationsOfANamespaceShareTheirLists(t *testing.T) {
	const owners, foreignPods = 20, 200
	_, rotation, searches := measureRotation(t.Context(), shared(), owners, foreignPods)
	t.Logf("%d searches, %+v", searches, rotation)
	assert.Less(t, searches, owners, "each owner would search twice")
}
