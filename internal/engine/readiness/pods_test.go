package readiness

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// listLog notes the kinds that are listed, and finds nothing.
type listLog struct {
	apiclient.Reader
	kinds []string
}

func (l *listLog) List(_ context.Context, kind schema.GroupVersionKind, _ ...client.ListOption) (*unstructured.UnstructuredList, error) {
	l.kinds = append(l.kinds, kind.Kind)
	return object.EmptyList(kind), nil
}

func TestAFirstLookListsOnlyWhatCanExplainTheWorkload(t *testing.T) {
	for name, tc := range map[string]struct {
		observedGeneration int64
		isFirstLook        bool
		listed             []string
	}{
		"the controller has yet to see the spec": {observedGeneration: 1, isFirstLook: true},
		"the controller has seen the spec":       {observedGeneration: 2, isFirstLook: true, listed: []string{"Pod"}},
		"the controller does not answer":         {observedGeneration: 1, listed: []string{"Pod", "Event"}},
	} {
		t.Run(name, func(t *testing.T) {
			set := object.NewLive(&unstructured.Unstructured{Object: fields.Map{
				"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": fields.Map{"name": "db", "generation": int64(2)},
				"spec":   fields.Map{"selector": fields.Map{"matchLabels": fields.Map{"app": "db"}}},
				"status": fields.Map{"observedGeneration": tc.observedGeneration},
			}})
			var log listLog
			PodDiagnoser{Reader: &log, IsFirstLook: tc.isFirstLook}.Explain(t.Context(), set)
			assert.Equal(t, tc.listed, log.kinds)
		})
	}
}
