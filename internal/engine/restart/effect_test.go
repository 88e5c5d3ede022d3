package restart

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/runstate"
)

const (
	oldPods   = "template: {spec: {containers: [{name: a, image: 'a:1'}]}}"
	newPods   = "template: {spec: {containers: [{name: a, image: 'a:2'}]}}"
	onDelete  = ", updateStrategy: {type: OnDelete}"
	partition = ", updateStrategy: {rollingUpdate: {partition: "
	start     = ", ordinals: {start: "
	behind    = "replicas: 2, updatedReplicas: 1"
	current   = "replicas: 2, updatedReplicas: 2"
	serving   = "phase: Running, conditions: [{type: Ready, status: 'True'}]"
)

func content(t *testing.T, apiVersion, kind, spec, status string) (c fields.Map) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte("apiVersion: "+apiVersion+"\nkind: "+kind+"\nmetadata: {name: a}\nspec: {"+spec+"}\nstatus: {"+status+"}"), &c))
	return c
}

func writeTo(live fields.Map, action component.Action) gate.Write {
	u := &unstructured.Unstructured{Object: live}
	return gate.Write{Action: action, Ref: object.Ref{GroupVersionKind: u.GroupVersionKind(), NamespacedName: client.ObjectKeyFromObject(u)}, Live: object.NewLive(u)}
}

func TestWhichUpdatesReplacePods(t *testing.T) {
	for name, c := range map[string]struct {
		apiVersion, kind, before, after, status string
		// held is the last of the fields that stay, or "" for no restart.
		held string
	}{
		"a template":                   {"apps/v1", "Deployment", oldPods, newPods, current, "metadata"},
		"a template under OnDelete":    {"apps/v1", "StatefulSet", oldPods + onDelete, newPods + onDelete, current, "metadata"},
		"a template without pods":      {"apps/v1", "Deployment", oldPods + ", replicas: 0", newPods, "", ""},
		"a Job's template":             {"batch/v1", "Job", oldPods, newPods, "", ""},
		"the replicas":                 {"apps/v1", "StatefulSet", oldPods + onDelete, oldPods + onDelete + ", replicas: 5", behind, ""},
		"the end of OnDelete":          {"apps/v1", "StatefulSet", oldPods + onDelete, oldPods, behind, "spec.updateStrategy"},
		"the same with current pods":   {"apps/v1", "StatefulSet", oldPods + onDelete, oldPods, current, ""},
		"the same for a DaemonSet":     {"apps/v1", "DaemonSet", oldPods + onDelete, oldPods, "currentNumberScheduled: 1", "spec.updateStrategy"},
		"the same with a template":     {"apps/v1", "StatefulSet", oldPods + onDelete, newPods, behind, "spec.updateStrategy"},
		"a lower partition":            {"apps/v1", "StatefulSet", oldPods + partition + "1}}", oldPods + partition + "0}}", behind, "spec.updateStrategy"},
		"a higher partition":           {"apps/v1", "StatefulSet", oldPods + partition + "1}}", oldPods + partition + "2}}", behind, ""},
		"the end of a pause":           {"apps/v1", "Deployment", oldPods + ", paused: true", oldPods, behind, "spec.paused"},
		"a higher first ordinal":       {"apps/v1", "StatefulSet", oldPods, oldPods + start + "1}", current, "spec.replicas"},
		"a lower first ordinal":        {"apps/v1", "StatefulSet", oldPods + start + "1}", oldPods, current, "spec.replicas"},
		"an ordinal that only removes": {"apps/v1", "StatefulSet", oldPods + ", replicas: 2", oldPods + start + "1}, replicas: 1", current, ""},
		"an ordinal that only adds":    {"apps/v1", "StatefulSet", oldPods + start + "1}", oldPods + ", replicas: 2", current, ""},
		"the same below a partition":   {"apps/v1", "StatefulSet", oldPods + partition + "1}}" + start + "1}", oldPods + partition + "1}}, replicas: 2", behind, "spec.replicas"},
		"the image of a pod":           {"v1", "Pod", "restartPolicy: Always, containers: [{image: a}]", "restartPolicy: Always, containers: [{image: b}]", serving, "spec"},
		"the image of a waiting pod":   {"v1", "Pod", "restartPolicy: Always, containers: [{image: a}]", "restartPolicy: Always, containers: [{image: b}]", "phase: Pending", ""},
		"a custom resource with pods":  {"example.com/v1", "Fleet", oldPods, newPods, "", "metadata"},
	} {
		t.Run(name, func(t *testing.T) {
			w := writeTo(content(t, c.apiVersion, c.kind, c.before, c.status), component.Configured)
			w.Body = content(t, c.apiVersion, c.kind, c.after, "")
			w.Effect = gate.Known(w.Live.Content(), w.Body)
			r, err := restartOf(t.Context(), w)
			require.NoError(t, err)
			if require.Equal(t, c.held != "", r != nil); r != nil {
				assert.Regexp(t, "^"+c.held, r.heldFields[len(r.heldFields)-1])
			}
		})
	}
}

func TestWhichDeletionsReplacePods(t *testing.T) {
	for name, c := range map[string]struct {
		apiVersion, kind, spec, status, successor string
		orphan, restarts                          bool
	}{
		"a workload":                         {"apps/v1", "Deployment", oldPods, current, "", false, true},
		"a recreation with the same pods":    {"apps/v1", "StatefulSet", oldPods, current, oldPods + ", serviceName: b", true, false},
		"a recreation with another template": {"apps/v1", "StatefulSet", oldPods, current, newPods, true, true},
		"a recreation with other ordinals":   {"apps/v1", "StatefulSet", oldPods, current, oldPods + start + "1}", true, true},
		"a recreation that ends OnDelete":    {"apps/v1", "StatefulSet", oldPods + onDelete, behind, oldPods, true, true},
		"a pod":                              {"v1", "Pod", "restartPolicy: Always", serving, "", false, true},
		"a Job's pod":                        {"v1", "Pod", "restartPolicy: Never", serving, "", false, false},
		"a custom resource without pods":     {"example.com/v1", "Bucket", "", "", "", false, false},
		"its replacement":                    {"example.com/v1", "Bucket", "", "", "region: b", false, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := writeTo(content(t, c.apiVersion, c.kind, c.spec, c.status), component.Deleted)
			if w.Orphan = c.orphan; c.successor != "" {
				w.Successor = content(t, c.apiVersion, c.kind, c.successor, "")
			}
			r, err := restartOf(t.Context(), w)
			require.NoError(t, err)
			assert.Equal(t, c.restarts, r != nil)
		})
	}
}

func TestAnIDIsForOneChange(t *testing.T) {
	id := func(effect gate.Effect, spec string) string {
		w := writeTo(content(t, "apps/v1", "Deployment", oldPods, current), component.Configured)
		w.Body, w.Effect = content(t, "apps/v1", "Deployment", spec, ""), func(context.Context, ...string) (gate.Effect, error) { return effect, nil }
		r, err := restartOf(t.Context(), w)
		require.NoError(t, err)
		return r.ID
	}
	assert.NotEqual(t, id(gate.Changed, newPods), id(gate.Replaced, newPods))
	assert.NotEqual(t, id(gate.Replaced, newPods), id(gate.Replaced, newPods+", selector: {matchLabels: {a: b}}"))
	assert.Equal(t, id(gate.Replaced, newPods), id(gate.Replaced, newPods+", replicas: 3"))
}

func TestARollbackByAnnotationIsARestart(t *testing.T) {
	w := writeTo(content(t, "apps/v1", "Deployment", oldPods, current), component.Configured)
	body := w.Live.DeepCopy()
	body.SetAnnotations(map[string]string{"deprecated.deployment.rollback.to": "0"})
	w.Body, w.Effect = body.Object, gate.Known(w.Live.Content(), body.Object)
	r, err := restartOf(t.Context(), w)
	require.NoError(t, err)
	require.NotNil(t, r)
	assert.Contains(t, r.heldFields, `metadata.annotations["deprecated.deployment.rollback.to"]`)
}

func TestWhichOrphansANewSetReplaces(t *testing.T) {
	for name, c := range map[string]struct {
		madeFrom, spec string
		replaces       bool
	}{
		"the same template":   {oldPods, oldPods + ", replicas: 2", false},
		"another template":    {oldPods, newPods + ", replicas: 2", true},
		"an unknown template": {"", oldPods + ", replicas: 2", true},
		"fewer replicas":      {oldPods, oldPods, false},
		"more replicas":       {oldPods, oldPods + ", replicas: 3", false},
		"other ordinals":      {oldPods, oldPods + start + "1}, replicas: 2", true},
	} {
		t.Run(name, func(t *testing.T) {
			var orphans []orphan
			for _, name := range []string{"a-0", "a-1"} {
				pod := &unstructured.Unstructured{}
				pod.SetName(name)
				orphans = append(orphans, orphan{pod, templateOf(content(t, "apps/v1", "StatefulSet", c.madeFrom, ""))})
			}
			set := content(t, "apps/v1", "StatefulSet", c.spec, "")
			assert.Equal(t, c.replaces, firstReplaced(writeTo(set, component.Created).Ref, set, orphans) >= 0)
		})
	}
}

func TestARunWaitsForAHeldDependency(t *testing.T) {
	ctx := runstate.WithPosition(t.Context(), func(p *runstate.Position) { p.Hold.Dependency = "web" })
	for policy, waits := range map[string]bool{"Never": true, "OnFailure": true, "Always": false} {
		pod := content(t, "v1", "Pod", "restartPolicy: "+policy, "")
		err := Gate(nil).Admit(ctx, gate.Write{Origin: &gate.Origin{}, Action: component.Created, Ref: writeTo(pod, component.Created).Ref, Body: pod})
		assert.Equal(t, waits, err != nil, policy)
	}
}
