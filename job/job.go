// Package job runs a pod once, as a Job.
//
// The outcome is kept in the scope's record, so the pod does not run again after the Job is deleted, the operator
// restarts or the owner migrates. A new [Values.RunKey] asks for another run. Wait returns a [RunError] if the run fails.
package job

import (
	"cmp"
	"context"
	"maps"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/template"
)

// Values describes a Job.
type Values struct {
	// Name has at most 63 characters. Namespace is by default the scope's.
	Name, Namespace string
	// RunKey asks for another run when it changes, after the one before has ended. The last 50 keys are remembered.
	RunKey string

	// Pod is what runs. Its restart policy is by default Never.
	Pod corev1.PodTemplateSpec
	// Helpers are containers that never exit, such as a proxy. They run as native sidecars.
	Helpers []corev1.Container
	// Data or References, if not nil, make the strings of Pod and Helpers Go templates. References are read
	// only when a run is about to start, and each is in the data under its key.
	Data            map[string]any
	References      map[string]Reference
	TemplateOptions []template.Option

	// FollowClaims runs the pod on the node where another pod uses one of its ReadWriteOnce claims, with that
	// pod's tolerations and in place of Pod's node affinity. The run waits while that pod is terminating or has
	// no node. If the claim moves to another node before a container of the run has started, the Job is created again.
	FollowClaims bool

	// Retries is how often a failed pod is tried again.
	Retries int32
	// Deadline limits a run with all its retries. The default is no limit.
	Deadline time.Duration
	// TTL has the Job deleted that long after it has ended and its outcome is recorded. By default it stays.
	TTL *time.Duration

	Labels, Annotations map[string]string
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy.Replace stops a run that is still going when Pod or RunKey changes, and starts anew.
	Policy kube.Policy
}

// Job runs a pod once per name and run key. The outcome is in the scope's record, so deleting the Job,
// restarting the operator or migrating does not run it again. Only Destroy, or pruning, forgets it.
//
// It is ready when the run has succeeded; Wait returns a [*RunError] if it has not. Migrate lets a run finish.
type Job struct {
	*kube.Component
	scope  *kube.Scope
	values Values
	// key stands for RunKey, which may be long, in the record and on the Job.
	key string
}

// New returns the component.
func New(s *kube.Scope, v Values) *Job {
	j := &Job{scope: s, values: v, key: names.Digest(v.RunKey)[:16]}
	var needs component.Permissions
	if v.FollowClaims {
		needs = append(needs, component.Allow(j.namespace(), "", "persistentvolumeclaims", "get"))
	}
	j.Component = s.Declare(kube.Definition{
		Permissions: needs,
		Name:        names.Component("job", s.Namespace(), v.Namespace, v.Name),
		Objects:     v.Policy.For(j.blank()),
		Err:         v.check(),
		Deploy:      j.deploy,
		Ready:       j.ready,
		Migrate:     func(ctx context.Context, h *kube.Handle) error { _, _, err := j.sync(ctx, h); return err },
		Migrated:    j.passive,
	})
	return j
}

func (j *Job) namespace() string { return cmp.Or(j.values.Namespace, j.scope.Namespace()) }

func (v *Values) templated() bool { return v.Data != nil || v.References != nil }

func (v *Values) check() error {
	// The outcome is in one owner's record, and only a run's success makes the Job ready. Replace compares the whole spec.
	honoured := policies.Honoured{
		Adopt: true, AdoptFrom: true, Keep: true, Replace: true,
		RestartOnConfigChange: true, IfServed: true, CreateOnlyFields: !v.Policy.Replace,
	}
	if err := honoured.Check("a job", v.Policy); err != nil {
		return err
	}
	if _, err := patching.Parse(v.Patches); err != nil {
		return err
	}
	err := cmp.Or(check.Name("Name", v.Name, validation.DNS1123LabelMaxLength), check.NotNegative("TTL", ptr.Deref(v.TTL, 0)))
	if err == nil && !v.templated() {
		_, err = pods.JobSpec(pods.ForJob(&v.Pod, v.Helpers), v.Retries, v.Deadline)
	}
	return err
}

func (j *Job) blank() *batchv1.Job {
	return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: j.values.Namespace, Name: j.values.Name}}
}

// marked returns the Job's metadata for this run.
func (j *Job) marked() *batchv1.Job {
	object := j.blank()
	object.Labels, object.Annotations = j.values.Labels, maps.Clone(j.values.Annotations)
	metav1.SetMetaDataAnnotation(&object.ObjectMeta, stored.RunAnnotation, j.key)
	return object
}

func (j *Job) spec(ctx context.Context) (batchv1.JobSpec, error) {
	v := &j.values
	pod := pods.ForJob(&v.Pod, v.Helpers)
	if v.templated() {
		data, err := j.data(ctx)
		if err != nil {
			return batchv1.JobSpec{}, err
		}
		if pod, err = template.Render(pod, data, v.TemplateOptions...); err != nil {
			return batchv1.JobSpec{}, component.Invalid("Pod", "%w", err)
		}
	}
	return pods.JobSpec(pod, v.Retries, v.Deadline)
}
