package restart

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
)

// keepIfNeeded holds the removal of what pods may need while their restart is held.
func keepIfNeeded(ctx context.Context, w gate.Write) error {
	switch kind := w.Ref.GroupKind(); {
	case kind != object.Service && !object.PrecedesWorkloads(kind):
		return nil
	case w.Removal == gate.Stale:
		return held(w.Ref.String() + " stays until all nodes are ready")
	case w.Removal == gate.Destroyed:
		return keepIfNamed(ctx, w)
	default:
		return nil
	}
}

// keepIfNamed holds the Destroy of a component that is switched off while another's pod template names the object.
func keepIfNamed(ctx context.Context, w gate.Write) error {
	r, err := w.Record.Get(ctx)
	if err != nil {
		return err
	}
	for _, e := range r.Components {
		for _, it := range e.Objects {
			if e.Name == w.Identity.Component || it.Group != appsv1.GroupName {
				continue
			}
			ref, live, err := prune.Read(ctx, w.Reader, w.Resolver, it, apiclient.Labelled)
			if err != nil {
				return ref.Wrap(err)
			}
			if live != nil && refersTo(live, w.Ref) {
				return held(w.Ref.String() + " stays while the pods of " + ref.String() + " use it")
			}
		}
	}
	return nil
}

func refersTo(workload *object.Live, ref object.Ref) bool {
	if ref.Group != "" || ref.Namespace != workload.Key().Namespace {
		return false
	}
	pod := object.MapAt(workload.Content(), "spec", "template", "spec")
	switch ref.Kind {
	case "ServiceAccount":
		return pod["serviceAccountName"] == ref.Name
	case object.PersistentVolumeClaim.Kind:
		return slices.ContainsFunc(podconfig.Items(pod, "volumes"), func(v fields.Map) bool { return object.MapAt(v, "persistentVolumeClaim")["claimName"] == ref.Name })
	default:
		return podconfig.SourcesOf(pod)[podconfig.Source{Kind: ref.Kind, Name: ref.Name}]
	}
}

func held(message string) error {
	return &component.PendingError{Observation: component.Observation{Reason: ReasonHeld, Message: message, Held: true}}
}
