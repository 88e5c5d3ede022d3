package prune_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/internal/engine/objecttest"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
)

func TestDecide(t *testing.T) {
	id := objecttest.Identity("db")
	owned := "metadata: {annotations: {deploykit.io/owner: " + id.Key + "}, ownerReferences: [{apiVersion: example.com/v1, kind: Database, name: db, controller: true}]}"
	shared := func(more string) string {
		return "metadata: {annotations: {holder.deploykit.io/" + id.ID() + ": d, " + more + "}}"
	}
	for reason, c := range map[string]struct {
		live              string
		removal, recorded record.Removal
		elsewhere         bool
		want              prune.Action
	}{
		"an absent object":                 {removal: record.Delete, want: prune.Skip},
		"the scope's own object":           {live: owned, removal: record.Delete, want: prune.Delete},
		"a stranger that took the name":    {live: "metadata: {name: x}", removal: record.Delete, want: prune.Skip},
		"an object that is moving":         {live: owned, removal: record.Delete, elsewhere: true, want: prune.Skip},
		"a kept object":                    {live: owned, removal: record.Keep, recorded: record.Keep, want: prune.Skip},
		"kept only since the last Deploy":  {live: owned, removal: record.Keep, recorded: record.Delete, want: prune.Orphan},
		"the last co-owner":                {live: shared(""), removal: record.Delete, want: prune.Delete},
		"one of two co-owners":             {live: shared("holder.deploykit.io/other: d"), removal: record.Delete, want: prune.Release},
		"the last co-owner of the adopted": {live: shared("deploykit.io/adopted: 'true'"), removal: record.Delete, want: prune.Release},
		"the last co-owner of the kept":    {live: shared(""), removal: record.Keep, want: prune.Release},
		"someone else's workload":          {live: "metadata: {name: x}", removal: record.Withdraw, want: prune.Uninject},
	} {
		target := prune.Target{Item: record.Item{Removal: c.removal}, Recorded: c.recorded}
		assert.Equal(t, c.want, prune.Decide(id, target, objecttest.Live(t, c.live), c.elsewhere), reason)
	}
}
