package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/resources"
)

func TestARecordInPartsIsShownAndDestroyedWhole(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	s := term.Cluster.ScopeFor(&fixture.Owner{ObjectMeta: fixture.Meta(term.Namespace, "gone")}, fixture.WithRecordFinalizer)
	var names []string
	var last *resources.Resources
	for i := range 70 {
		name := fmt.Sprintf("%s%02d", strings.Repeat("long-", 40), i)
		names, last = append(names, name), resources.New(s, resources.Values{Name: name, Objects: []client.Object{fixture.ConfigMap(name)}})
	}
	term.Deploy(last) // That lists the others too.
	require.Greater(t, len(term.Records()[0].Data), 2)

	out, _ := term.try(t.Context(), "status")
	for _, name := range names {
		assert.Contains(t, out, name)
	}
	term.run("leftovers --destroy --yes", 0)
	assert.False(t, term.Exists(names[69], &corev1.ConfigMap{}))
	assert.Empty(t, term.Records())
}
