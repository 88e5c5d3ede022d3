package consumers

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/podconfig"
)

func TestDecide(t *testing.T) {
	const present, older = "Secret/tls=new@2", "Secret/tls=old@1"
	written, tls, lost := time.Unix(1000, 0), podconfig.Source{Kind: "Secret", Name: "tls"}, podconfig.Source{Kind: "Secret", Name: "lost"}
	ref := func(kind string) (r object.Ref) { r.Kind, r.Name = kind, "db"; return r }
	// set has a digest for its owner, and further ones for its sidecars.
	set := func(rollout string, digests ...string) []Workload {
		w := Workload{
			Ref: ref("Set"), Sources: podconfig.Sources{tls: true, lost: true}, Rollout: rollout,
			Selector: labels.SelectorFromSet(labels.Set{"app": "db"}), Annotations: map[string]string{"config": present},
		}
		for _, text := range digests {
			w.RestartsFor = append(w.RestartsFor, podconfig.Parse(text))
		}
		return []Workload{w}
	}
	pod := func(digests string, age time.Duration, isOfJob bool) []Pod {
		return []Pod{{
			Ref: ref("Pod"), Sources: podconfig.Sources{tls: true}, Labels: labels.Set{"app": "db"},
			Annotations: map[string]string{"config": digests}, Created: written.Add(-age), IsOfJob: isOfJob,
		}}
	}
	unknown := set("", present)
	unknown[0].HasUnknownStatus = true
	late, unmarked := set("", present)[0], pod("", time.Hour, false)[0]
	late.Annotations, unmarked.Annotations = nil, nil
	none, outdated := labels.Nothing(), []Secret{{Source: tls, Digest: "new@2", Written: written, IsOutdated: true}}
	const oldCopy = ": it uses Secret/tls, which still has the old value"
	const notRestarted, oldPod = "Set db: the workload has not been restarted for Secret/tls", "Pod db: the pod has started with an older Secret/tls, and must end or be deleted"
	for name, c := range map[string]struct {
		view View
		want Verdict
	}{
		"no consumer":                 {View{}, Verdict{}},
		"restarted":                   {View{Workloads: set("", present), Pods: pod(present, 0, false)}, Verdict{}},
		"not restarted":               {View{Workloads: set("", older)}, Verdict{Awaited: notRestarted}},
		"a sidecar is not restarted":  {View{Workloads: set("", present, older)}, Verdict{Awaited: notRestarted}},
		"rolling out":                 {View{Workloads: set("1 of 3", present)}, Verdict{Awaited: "Set db: 1 of 3"}},
		"reloads, whatever its state": {View{Workloads: set("1 of 3"), Pods: pod(older, time.Hour, false)}, Verdict{AnyReloads: true}},
		"restarted, with a status that cannot be read": {View{Workloads: unknown}, Verdict{AnyReloads: true}},
		"being created again":                          {View{Recreating: []object.Ref{ref("ConfigMap")}}, Verdict{Awaited: "ConfigMap db: a workload in this record is being created again"}},
		"its certificate is absent": {
			View{Workloads: set("", present+",Secret/lost=old@1"), Absent: []podconfig.Source{lost}},
			Verdict{Awaited: "Set db: its certificate's Secret lost is absent"},
		},
		"another Secret is absent":       {View{Workloads: set("", present+",Secret/lost=old"), Absent: []podconfig.Source{lost}}, Verdict{}},
		"an old pod is terminating":      {View{Workloads: set("", present), Pods: pod(older, time.Hour, false)}, Verdict{Awaited: oldPod}},
		"an old pod has no workload":     {View{Pods: pod(older, time.Hour, false)}, Verdict{Awaited: oldPod}},
		"a new pod has an old template":  {View{Pods: pod(older, -time.Hour, false)}, Verdict{}},
		"a bare pod":                     {View{Pods: pod("", time.Hour, false)}, Verdict{AnyReloads: true}},
		"a Job has started before":       {View{Pods: pod("", time.Hour, true)}, Verdict{Awaited: oldPod, AnyReloads: true}},
		"a Job has started in the phase": {View{Pods: pod("", -time.Hour, true)}, Verdict{AnyReloads: true}},

		"a pod that must be restarted":     {View{Reloading: none, Workloads: set(""), Pods: pod("", time.Hour, false)}, Verdict{Awaited: oldPod, AnyReloads: true}},
		"it has been":                      {View{Reloading: none, Workloads: set(""), Pods: pod("", -time.Second, false)}, Verdict{AnyReloads: true}},
		"it may have been, in that second": {View{Reloading: none, Workloads: set(""), Pods: pod("", 0, false)}, Verdict{Awaited: oldPod, AnyReloads: true}},
		"its digest shows that it has":     {View{Reloading: none, Workloads: set("", present), Pods: pod(present, 0, false)}, Verdict{}},
		"the policy came after the change": {
			View{Reloading: none, Workloads: []Workload{late}, Pods: []Pod{unmarked}}, Verdict{Awaited: oldPod},
		},
		"a workload uses an outdated copy": {View{Secrets: outdated, Workloads: set("")}, Verdict{Awaited: "Set db" + oldCopy}},
		"a new pod does":                   {View{Secrets: outdated, Pods: pod(present, -time.Hour, false)}, Verdict{Awaited: "Pod db" + oldCopy}},
		"nobody does":                      {View{Secrets: outdated}, Verdict{}},
	} {
		if c.view.Secrets == nil {
			c.view.Secrets = []Secret{{Source: tls, Digest: "new@2", Written: written}}
		}
		if c.view.Reloading == nil {
			c.view.Reloading = labels.Everything()
		}
		assert.Equal(t, c.want, c.view.Decide(), name)
	}
}
