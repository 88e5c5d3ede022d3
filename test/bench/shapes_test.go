package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnIdleReconcileOfAnyShapeSendsNothingAndAllocatesLittle(t *testing.T) {
	shapes := slices.Concat([]idleShape{plainShape}, databaseShapes, ingressShapes(t.Context())[:1])
	limits := []float64{600, 850, 1050, 1150, 1200}
	for i, c := range measureShapes(t.Context(), shared(), shapes, 2, 50, 3) {
		assert.Zero(t, c.requests.median(), c.name)
		assert.Less(t, slices.Min(c.allocations), limits[i], c.name)
	}
}
