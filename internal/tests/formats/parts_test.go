package formats_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func TestARecordInPartsOpensAndPrunes(t *testing.T) {
	// Long names make a record large with few objects.
	nameOf := func(i int) string { return fmt.Sprint(strings.Repeat("long-", 40), i) }
	withNodes := func(count int) builder {
		return func(s *kube.Scope) *component.Graph {
			g := component.NewGraph()
			for i := range count {
				g.Add(fmt.Sprint(i), resources.New(s, resources.Values{Name: nameOf(i), Objects: []client.Object{fixture.ConfigMap(nameOf(i))}}))
			}
			g.Add("task", jobComponent(s, "task", nil))
			return g
		}
	}
	e := open(t, "record-in-parts", func(e *env) {
		e.settle(withNodes(66), ready)
		e.deleteJob("task")
		e.settle(withNodes(66), ready)
	})
	assert.Greater(t, len(e.Records()[0].Data), 2)
	e.requireIdle(withNodes(66), ready)

	e.settle(withNodes(60), ready)
	assert.False(t, e.Exists(nameOf(65), &corev1.ConfigMap{}))
	assert.Len(t, e.Records()[0].Data, 1)
	assert.Zero(t, cp.Runs(e.Namespace, "task"))
}
