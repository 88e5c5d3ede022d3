package ownership_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/objecttest"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

type policy = ownership.Policy

func TestCanApply(t *testing.T) {
	id := objecttest.Identity("db")
	const (
		rival      = "annotations: {deploykit.io/owner: op///ns/rival/}"
		shared     = "labels: {deploykit.io/operator: op}, annotations: {deploykit.io/digest: d, holder.deploykit.io/other: d}"
		controlled = "ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: u, controller: true}]"
		reborn     = "ownerReferences: [{apiVersion: example.com/v1, kind: Database, name: db, uid: earlier, controller: true}]"
	)
	for reason, c := range map[string]struct {
		metadata string
		policy   policy
		adopt    bool
		refusal  string
	}{
		"the scope's own object":               {metadata: "annotations: {deploykit.io/owner: " + id.Key + "}"},
		"a stranger's object":                  {refusal: "does not adopt"},
		"an unowned object, adopted":           {policy: policy{AdoptUnowned: true}, adopt: true},
		"another scope's object":               {metadata: rival, policy: policy{AdoptUnowned: true}, refusal: "belongs to op///ns/rival"},
		"another scope's object, taken":        {metadata: rival, policy: policy{AdoptAlways: true}, adopt: true},
		"another controller's object":          {metadata: controlled, policy: policy{AdoptUnowned: true}, refusal: "Deployment web controls the object"},
		"an object of an earlier owner":        {metadata: reborn, policy: policy{AdoptUnowned: true}, adopt: true},
		"joining a shared object":              {metadata: shared, policy: policy{Shared: true}},
		"having a shared object alone":         {metadata: shared, policy: policy{AdoptUnowned: true}, refusal: "other owners share the object"},
		"the last co-owner may stop sharing":   {metadata: "annotations: {holder.deploykit.io/" + id.ID() + ": d}"},
		"another operator's shared object too": {metadata: "annotations: {holder.deploykit.io/other: d}", policy: policy{Shared: true}, refusal: "other owners"},
	} {
		adopt, err := ownership.CanApply(id, objecttest.Live(t, "metadata: {"+c.metadata+"}"), c.policy)
		assert.Equal(t, c.adopt, adopt, reason)
		if c.refusal == "" {
			assert.NoError(t, err, reason)
		} else {
			assert.ErrorIs(t, err, component.ErrNotOurs, reason)
			assert.ErrorContains(t, err, c.refusal, reason)
		}
	}
}

func TestMark(t *testing.T) {
	id := objecttest.Identity("db")
	for reason, c := range map[string]struct {
		namespace  string
		policy     policy
		manager    string
		references int
	}{
		"a plain object":       {namespace: "ns", manager: "deploykit:op", references: 1},
		"in another namespace": {namespace: "far", manager: "deploykit:op"},
		"a kept object":        {namespace: "ns", policy: policy{Keep: true}, manager: "deploykit:op"},
		"a shared object":      {namespace: "ns", policy: policy{Shared: true}, manager: "deploykit:op:" + id.ID()},
	} {
		body := objecttest.Parse(t, "metadata: {labels: null, namespace: "+c.namespace+"}")
		assert.Equal(t, c.manager, ownership.Mark(id, body, ownership.Marks{Policy: c.policy, Digest: "d"}), reason)
		assert.Len(t, body.GetOwnerReferences(), c.references, reason)
		assert.Equal(t, map[string]string{"deploykit.io/operator": "op"}, body.GetLabels(), reason)
		assert.Equal(t, c.policy.Shared, body.GetAnnotations()["deploykit.io/owner"] == "", reason)
	}
}
