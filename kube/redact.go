package kube

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/redact"
	"github.com/deploykit/deploykit/internal/fields"
)

// Redact hides in text the values of the Secrets that this scope declares, has read or has written.
// The names of the scope's objects, containers and images stay readable. What a [Component] returns has
// been through Redact already.
func (s *Scope) Redact(text string) string { return s.redactor.Text(text) }

// RedactError is Redact for an error. The result still answers [errors.Is] and [errors.As].
func (s *Scope) RedactError(err error) error { return s.redactor.Error(err) }

func (s *Scope) noteIfSecret(obj client.Object) {
	switch obj := obj.(type) {
	case *corev1.Secret:
		if obj != nil {
			s.redactor.Add(obj)
		}
	case *unstructured.Unstructured:
		if obj != nil && obj.Object["kind"] == object.Secret.Kind {
			s.redactor.Add(obj)
		}
	}
}

// learnSecrets shows the redactor the Secrets that earlier reconciles have written or read, so that what
// is hidden does not depend on which nodes have run. It is called only once there is text to clean.
func (s *Scope) learnSecrets(ctx context.Context) {
	if s.invalid != nil || s.secretsLearnt.Load() {
		return
	}
	r, err := s.recordStore().Get(ctx)
	complete := err == nil
	for i := 0; err == nil && i < len(r.Components); i++ {
		for _, it := range r.Components[i].Objects {
			if ref := it.Ref(); ref.GroupKind() == object.Secret {
				_, err := s.reader.Get(ctx, ref, apiclient.Labelled)
				complete = complete && err == nil
			}
		}
	}
	for _, secret := range s.cluster.cache.ReadBy(s.id.ScopeKey, object.Secret) {
		s.redactor.Add(secret.Unstructured())
	}
	s.secretsLearnt.Store(complete)
}

// showToRedactor notes what an object holds that must be hidden, or must stay readable.
func (r *scopeReader) showToRedactor(ctx context.Context, ref object.Ref, live *object.Live) {
	kind := ref.GroupKind()
	if kind == object.Secret {
		r.redactor.Add(live.Unstructured())
	}
	if kind != object.Pod && !object.RunsPods(kind) {
		return
	}
	r.mu.Lock()
	if r.workloads == nil {
		r.workloads, r.fetchedSecrets = map[object.Ref]*object.Live{}, map[object.Ref]bool{}
	}
	r.workloads[ref] = live
	r.mu.Unlock()
	if kind == object.Pod {
		for _, name := range redact.SecretsQuotable(live.Content()) {
			r.fetchSecret(ctx, types.NamespacedName{Namespace: ref.Namespace, Name: name})
		}
	}
}

// fetchSecret is best effort: what the operator may not read, it cannot hide.
func (r *scopeReader) fetchSecret(ctx context.Context, key types.NamespacedName) {
	ref := object.Ref{GroupVersionKind: object.Secret.WithVersion("v1"), NamespacedName: key}
	r.mu.Lock()
	fetched := r.fetchedSecrets[ref]
	r.mu.Unlock()
	if !fetched {
		_, _ = r.Get(ctx, ref, apiclient.Server)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.fetchedSecrets[ref] = true
	}
}

// publicNames returns the names that stay readable although a Secret holds them, as a user name often does.
func (s *Scope) publicNames() []string {
	names := []string{s.id.Name, s.id.Namespace}
	for _, c := range s.registry.all() {
		names = append(names, c.Name())
		for _, d := range c.declaration().objects {
			if object.IsNil(d.Object) {
				continue
			}
			content, _ := fields.Encode(d.Object)
			names = append(append(names, d.Object.GetName()), redact.PublicNames(content)...)
		}
	}
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	for ref := range s.reader.read {
		names = append(names, ref.Name)
	}
	for ref, workload := range s.reader.workloads {
		names = append(append(names, ref.Name), redact.PublicNames(workload.Content())...)
	}
	return names
}
