package model_test

import (
	"maps"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// check compares the sites that the last action has touched with the model.
func (w *world) check(t *rapid.T) {
	for i, at := range w.sites {
		if !at.touched {
			continue
		}
		at.touched = false
		live, app := at.objects(t), at.app(t)
		require.Contains(t, live, "theirs", "something foreign was deleted")
		require.Equal(t, at.theirs, live["theirs"].GetResourceVersion(), "something foreign was touched")
		require.Equal(t, "app", app.Containers[0].Name, "something foreign was touched")
		for name, uid := range at.uids {
			require.True(t, live[name] != nil && live[name].GetUID() == uid, "%s has been deleted", name)
		}

		interrupted := false
		for _, o := range w.owners {
			w.checkPassword(t, o, i, live)
			interrupted = interrupted || o.interrupted && o.site == i
			if o.settled() && o.site == i {
				w.checkSettled(t, o, live, app)
			}
		}
		if !interrupted {
			w.checkLeaks(t, i, live, app)
		}
	}
	for _, o := range w.owners {
		w.checkRuns(t, o.objectName("init"), o.init)
		w.checkRuns(t, o.objectName("task"), o.task)
	}
}

// wanted returns the content of the owner's objects, by name, without the Secret and the Jobs.
func (w *world) wanted(o *owner) map[string]string {
	want := map[string]string{"shared": "", "settings": w.admitted(value(w.version)), o.objectName("backup"): "@daily " + w.admitted(image(0))}
	for part := range o.groupOf {
		want[o.objectName(part)] = w.admitted(value(o.revision))
	}
	return want
}

func (w *world) checkSettled(t *rapid.T, o *owner, live map[string]client.Object, app *corev1.PodSpec) {
	at := w.sites[o.site]
	for name, want := range w.wanted(o) {
		require.NotNil(t, live[name], "%s is missing", name)
		require.Equal(t, want, content(live[name]), name)
		if name != "shared" {
			at.uids[name] = live[name].GetUID()
		}
	}
	require.Equal(t, w.admitted(image(o.revision)), images(app)[o.name], "the sidecar's image")

	w.process.tap.Reset()
	err := w.attempt(o, at, deploy)
	require.Empty(t, w.process.tap.Writes(), "a settled owner does not rest")
	require.NoError(t, err, "a settled owner does not rest")
}

func (w *world) checkPassword(t *rapid.T, o *owner, i int, live map[string]client.Object) {
	repo, exists := live[o.objectName("repo")].(*corev1.Secret)
	if !exists {
		require.False(t, o.keptAt[i] || o.deployed && o.site == i, "the password is lost")
		return
	}
	if o.keptAt[i] = true; o.password == nil {
		o.password = repo.Data["password"]
	}
	require.Equal(t, o.password, repo.Data["password"], "the password has changed")
}

func (w *world) checkRuns(t *rapid.T, name string, want runs) {
	got := cp.Runs(w.sites[0].namespace, name) + cp.Runs(w.sites[1].namespace, name)
	require.LessOrEqual(t, got, want.atMost, "Job %s has run again", name)
	require.GreaterOrEqual(t, got, want.atLeast, "Job %s has not run", name)
}

func (w *world) checkLeaks(t *rapid.T, i int, live map[string]client.Object, app *corev1.PodSpec) {
	allowed, deployed := map[string]string{"theirs": ""}, 0
	for _, o := range w.owners {
		allowed[o.objectName("repo")] = ""
		if o.deployed && o.site == i {
			deployed++
			maps.Copy(allowed, w.wanted(o))
			allowed[o.objectName("init")], allowed[o.objectName("task")] = "", ""
		}
	}
	records := 0
	for name := range live {
		if strings.HasPrefix(name, "deploykit-") {
			records++
		} else {
			require.Contains(t, allowed, name, "an object has leaked")
		}
	}
	require.Equal(t, deployed, records, "the number of records")
	require.Len(t, app.Containers, 1+deployed, "a sidecar has leaked")
	require.Equal(t, deployed > 0, app.ShareProcessNamespace != nil)
}
