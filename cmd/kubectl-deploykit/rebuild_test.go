package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/internal/tests/fakedb"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/statefulset"
)

func TestRebuildAsksOnlyForAMemberThatOthersCanRestore(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	for name, members := range map[string]string{"db": "3", "single": "1", "plain": ""} {
		set := fakedb.Set(3, "db:1")
		if set.Name = name; members != "" {
			set.Annotations = map[string]string{membersAnnotation: members}
		}
		term.Create(set)
	}
	for arg, refusal := range map[string]string{
		"pod/db-3": "none of the 3 members", "pod/single-0": "the only member", "pod/plain-0": "does not set statefulset.Members",
		"pod/other-0": "there is no StatefulSet", "pod/db-01": "is no pod of a StatefulSet", "sts/db-0": "is no pod of a StatefulSet", "pod/db-0": "has not been rebuilt",
	} {
		assert.Contains(t, term.run("rebuild "+arg, exitFailed), refusal)
	}
	term.run("rebuild pod/db-2 --yes", 0)
	term.typed = "yes\n"
	term.run("rebuild po/db-1", 0)
	term.run("rebuild pod/db-2", 0)
	assert.Equal(t, "db-1,db-2", fixture.Get(term.Env, "db", &appsv1.StatefulSet{}).Annotations[statefulset.RebuildAnnotation])
}

func TestStatusShowsTheMembers(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	set := statefulset.Values{StatefulSet: fakedb.Set(1, "db:1"), Members: fakedb.New(t, cp, term.Namespace, 1, "db-0").Hooks()}
	// Without Kubernetes' controller, the set has no pod.
	term.Eventually("the members have been looked at", func() bool {
		c := statefulset.New(term.Scope(), set)
		require.NoError(t, c.Deploy(t.Context()))
		members, err := c.Members(t.Context())
		return err == nil && len(members) > 0
	})
	out, _ := term.try(t.Context(), "status")
	assert.Contains(t, out, "└─ member db-0 (Absent)")
}
