package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/permissions"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

// renderer makes one revision. Its handle and attempt are those of the state.
type renderer struct {
	*Chart
	handle   *kube.Handle
	attempt  *scope.Attempt
	source   source
	progress runs.ChartProgress
	// earlier is the stored revision, a release of Helm's, or nil. A tenant can edit either.
	earlier *revision
	// isStale says that a component before the chart has changed what the earlier revision rests on.
	isRestoring, isStale bool

	kubeVersion string
	apiVersions []string
}

// blank returns a revision without objects, with the number of the one in progress.
func (x *renderer) blank() *revision {
	return &revision{Change: x.changeOf(x.source), Namespace: x.values.Namespace, Number: x.progress.Number, IsUpgrade: x.progress.IsUpgrade}
}

// render puts the objects into r. IsReplay says that the earlier revision is of the same chart and values.
func (x *renderer) render(ctx context.Context, r *revision, l *lookups, isReplay bool) (err error) {
	if x.kubeVersion == "" {
		if x.kubeVersion, x.apiVersions, err = discover(ctx, x.attempt.Scope); err != nil {
			return err
		}
	}
	m, err := x.renderWith(ctx, r, l, isReplay)
	if x.earlier != nil && l.edit == nil && !l.hidesOwn {
		m, err = x.remember(ctx, r, l, isReplay, m, err)
	}
	// A read that has failed in only one pass has spoilt what the passes were to find out.
	if err != nil || l.failure != nil && !component.IsTerminal(l.failure) {
		return cmp.Or(ctx.Err(), l.failure, x.explain(err, l))
	}
	r.Manifest, r.Lookups, r.needs, r.lookedUp, r.asked = *m, l.found, l.needs, l.secrets, l.asked
	r.embedded = r.findEmbedded(x.values.Values)
	texts := r.secretTexts() // Now, since a replay goes on to change r.
	x.attempt.Scope.Reader().Secrets.AddLater(func() []string { return texts })
	return nil
}

func (x *renderer) renderWith(ctx context.Context, r *revision, l *lookups, isReplay bool) (*render.Manifest, error) {
	return render.Render(ctx, x.input(ctx, r, l, isReplay))
}

func (x *renderer) input(ctx context.Context, r *revision, l *lookups, isReplay bool) render.Input {
	l.begin(x.Chart, x.attempt)
	in := render.Input{
		Source: x.source.Source, Values: x.values.Values, Name: x.values.Name, Revision: r.Number, IsUpgrade: r.IsUpgrade, Suffix: r.Change[:5],
		KubeVersion: x.kubeVersion, APIVersions: x.apiVersions, ChecksKubeVersion: !isReplay && x.progress.Change != r.Change,
		Lookup: func(apiVersion, kind, namespace, name string) (map[string]any, error) {
			return l.lookup(ctx, apiVersion, kind, namespace, name)
		},
		Input: generated.Input{
			Namespace: r.Namespace, Now: x.scope.Now(), IsReplay: isReplay, MayChange: x.values.MayChange,
			Given: func() []string { return slices.Clone(l.secrets) },
			IsLookedUp: func(obj *unstructured.Unstructured) bool {
				_, isAsked := l.asked[x.idOf(obj)]
				return isAsked
			},
			Live: func(obj *unstructured.Unstructured) (*unstructured.Unstructured, bool, error) {
				live, isOriginal, err := x.inUse(ctx, obj)
				l.failure = cmp.Or(l.failure, err)
				return live, isOriginal, err
			},
		},
	}
	if x.earlier != nil {
		in.Earlier, in.EarlierNamespace = &x.earlier.Manifest, x.earlier.Namespace
	}
	return in
}

func isTemplateFault(err error, l *lookups) bool {
	_, isRefusal := errors.AsType[generated.RefusalError](err)
	return err != nil && l.failure == nil && !isRefusal && !errors.Is(err, generated.ErrAltered)
}

// explain makes an error terminal, unless it may pass.
func (x *renderer) explain(err error, l *lookups) error {
	switch {
	case errors.Is(err, generated.ErrAltered):
		return component.Terminal(fmt.Errorf("%w: put back the Secret %s or that of Helm's release, or delete it and destroy the chart to start over", err, x.stateName()))
	case !isTemplateFault(err, l):
		return component.Terminal(fmt.Errorf("%w. Take the change back, give the chart that value, or name the place in helm.Values.MayChange", err))
	case l.missed != "":
		return fmt.Errorf("%w; the chart's lookup has not found %s yet", err, l.missed)
	default:
		return component.Invalid("Chart", "%w", err)
	}
}

// inUse returns the live version of an object that the chart has or may adopt, or nil. IsOriginal says that the earlier
// revision has not applied it, so that its values are the ones in use rather than drift.
func (x *renderer) inUse(ctx context.Context, obj *unstructured.Unstructured) (_ *unstructured.Unstructured, isOriginal bool, _ error) {
	live, err := x.live(ctx, obj)
	switch {
	case live == nil && x.earlier != nil: // A leftover has what was live last.
		return x.counterpart(obj, x.earlier.Leftovers), true, err
	case live == nil:
		return nil, false, err
	case x.identityOf(x.objects).Owns(live):
		return live.Unstructured(), x.earlier == nil || x.counterpart(obj, x.earlier.Objects) == nil, nil
	case x.mayWrite(x.objects, obj, live):
		return live.Unstructured(), true, nil
	default:
		return nil, false, nil
	}
}

// live returns nil for an object that is absent, or out of reach.
func (x *renderer) live(ctx context.Context, obj *unstructured.Unstructured) (*object.Live, error) {
	ref, canExist, err := x.locate(x.attempt, obj)
	if !canExist || !x.reaches(ref.Namespace) {
		return nil, err
	}
	live, err := x.attempt.Session.Get(ctx, ref, apiclient.Confirmed)
	if apierrors.IsForbidden(err) && x.attempt.IsDryRun() {
		return nil, nil // Permissions is to name the right.
	}
	return live, ref.Wrap(err)
}

func (x *renderer) toOwn(ref object.Ref) component.Permission {
	return permissions.Own.On(ref, x.attempt.Scope.Cluster().Resolver.Resource(ref.GroupVersionKind).Resource)
}

func (x *renderer) identityOf(part *kube.Component) ownership.Identity {
	return ownership.Identity{Scope: x.attempt.Identity.Scope, Component: (*scope.Component)(part).Name()}
}

// mayWrite reports whether the policy lets a part of the chart apply obj over the live object.
func (x *renderer) mayWrite(part *kube.Component, obj *unstructured.Unstructured, live *object.Live) bool {
	d, _ := x.desire(obj) // The check of the revision reports a bad policy.
	_, err := ownership.CanApply(x.identityOf(part), live, ownership.Policy{
		AdoptUnowned: isAdopting(d.Policy), AdoptAlways: d.Policy.Adopt == kube.AdoptAlways, Shared: d.Policy.Shared || part == x.definitions,
	})
	return err == nil
}
