package secret_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

const (
	day = 24 * time.Hour
	// changeName is that of the Secret with the old and the new value.
	changeName = "deploykit-rotation-repo"
)

// database has a rotating password in the Secret "repo", beside a key that stays. Its hooks add and remove one password
// each, so that a password which a rotation forgets stays accepted.
type database struct {
	*fixture.Env
	t        *testing.T
	clock    *clocktesting.FakePassiveClock
	values   secret.Values
	rotation *secret.Rotation
	options  []kube.ScopeOption
	// more adds the consumers.
	more func(*kube.Scope, *component.Graph, *secret.Secret, *component.Node)

	accepted sets.Set[string]
	calls    int
	// refusal is what the hooks return.
	refusal error
}

func newDatabase(t *testing.T, e *fixture.Env) *database {
	t.Helper()
	d := &database{Env: e, t: t, clock: clocktesting.NewFakePassiveClock(time.Now().Truncate(time.Second)), accepted: sets.New[string]()}
	d.rotation = &secret.Rotation{
		Keys: []string{"password"}, RotationKey: "first",
		Activate: d.hook(func(c secret.Change) {
			var stored corev1.Secret
			assert.NoError(t, cp.Client().Get(t.Context(), d.key(changeName), &stored))
			assert.Equal(t, c.New["password"], stored.Data["new.password"], "the value is stored before a hook sees it")
			d.accepted.Insert(string(c.New["password"]))
		}),
		Retire: d.hook(func(c secret.Change) { d.accepted.Delete(string(c.Old["password"])) }),
	}
	d.values = secret.Values{Name: "repo", Generate: []secret.Generator{secret.Password{}, secret.Password{Key: "encryption"}}, Rotation: d.rotation}
	d.Options.Clock = d.clock
	d.Restart()
	return d
}

func (d *database) hook(do func(secret.Change)) secret.Hook {
	return func(_ context.Context, c secret.Change) error {
		if d.calls++; d.refusal == nil {
			do(c)
		}
		clear(c.New["password"]) // The values are the hook's own.
		return d.refusal
	}
}

func (d *database) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: d.Namespace, Name: name}
}

func (d *database) graph() *component.Graph {
	s, g := d.Scope(d.options...), component.NewGraph()
	login := secret.New(s, d.values)
	if node := g.Add("login", login); d.more != nil {
		d.more(s, g, login, node)
	}
	return g
}

func (d *database) password() string { return string(stored(d.Env)["password"]) }

func (d *database) pass(span time.Duration) { d.clock.SetTime(d.clock.Now().Add(span)) }

// install deploys, and returns the first password, which the database takes from the Secret.
func (d *database) install() string {
	d.t.Helper()
	d.Deploy(d.graph())
	d.accepted.Insert(d.password())
	return d.password()
}

// step returns the status of the Secret's node, which is always ready and always has a password that is accepted.
func (d *database) step() component.NodeStatus {
	d.t.Helper()
	report, err := d.graph().Step(d.t.Context())
	require.NoError(d.t, err)
	require.Equal(d.t, component.Done, report.Nodes[0].Phase, report.Nodes[0].Message)
	require.Contains(d.t, d.accepted, d.password())
	return report.Nodes[0]
}

// reach starts a rotation, and leaves it before Activate, or before Retire.
func (d *database) reach(hook string) {
	d.t.Helper()
	if d.rotation.RotationKey += "+"; hook == "Retire" {
		d.step()
	}
	d.refusal = component.Pending("Starting", "")
	require.Contains(d.t, d.step().Message, "waiting for "+hook)
	d.refusal = nil
}

func (d *database) finish() {
	d.t.Helper()
	d.Eventually("the rotation ends", func() bool { return d.step().Message == "" })
	assert.False(d.t, d.Exists(changeName, &corev1.Secret{}))
}

// requireRotated requires that the rotation ends with a new password, and that no other is accepted.
func (d *database) requireRotated(from string) {
	d.t.Helper()
	d.finish()
	require.NotEqual(d.t, from, d.password())
	require.Equal(d.t, sets.New(d.password()), d.accepted)
}
