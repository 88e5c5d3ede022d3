package stop

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// Admit holds a write that would start pods on another component's claim before that has its files, whether or not
// the one component depends on the other.
func (Workloads) Admit(ctx context.Context, a *scope.Attempt, w gate.Write) error {
	kind := w.Ref.GroupKind()
	if w.DryRun || !MayHavePods(kind) || IsStopped(kind, w.Body) {
		return nil
	}
	for _, claim := range Claims(w.Body) {
		if w.Live != nil && !IsStopped(kind, w.Live.Content()) && Mounts(w.Live.Content(), claim) {
			continue
		}
		ref := object.Ref{GroupVersionKind: object.PersistentVolumeClaim.WithVersion("v1"), NamespacedName: client.ObjectKey{Namespace: w.Ref.Namespace, Name: claim}}
		if filler, err := awaitedFiller(ctx, a, ref); err != nil {
			return ref.Wrap(err)
		} else if filler != "" {
			return component.Pending("ClaimNotReady", w.Ref.Kind+" "+w.Ref.Name+" waits for the files of claim "+claim+", from "+filler)
		}
	}
	return nil
}

// awaitedFiller returns the component that has yet to open a claim, or "". The record tells of one that is not built
// or loaded in this step, and the declaration of one that has not begun.
func awaitedFiller(ctx context.Context, a *scope.Attempt, ref object.Ref) (string, error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return "", err
	}
	var filler string
	var isNoted bool
	for _, c := range scope.Fillers(a.Scope) {
		if !c.IsLeaving() && c.Objects().Has(ref.ID()) {
			filler = c.Name()
		}
	}
	for _, e := range r.Components {
		carried, _ := stored.Note[map[string]json.RawMessage](stored.CarriedNote).Decode(e.Notes[stored.CarriedNote]) // That component reports the error.
		if carried[ref.Name] != nil || e.Notes[stored.FillingNote] == ref.Name {
			filler, isNoted = e.Name, true
		}
	}
	if filler == "" || filler == a.Identity.Component {
		return "", nil
	}
	live, err := a.Session.Get(ctx, ref, apiclient.Any)
	if live == nil {
		return filler, err
	}
	if mark := live.Annotation(stored.ContentsAnnotation); mark == stored.ContentsCurrent || mark == "" && !isNoted {
		return "", nil
	}
	return filler, nil
}

// Mounts reports whether an object's pods have the claim.
func Mounts(content fields.Map, claim string) bool {
	return slices.ContainsFunc(Claims(content), func(mounted string) bool {
		return mounted == claim || strings.HasSuffix(mounted, "-") && HasOrdinalAfter(claim, mounted)
	})
}

// HasOrdinalAfter reports whether a claim's name is the prefix and a pod's ordinal.
func HasOrdinalAfter(name, prefix string) bool {
	suffix, hasPrefix := strings.CutPrefix(name, prefix)
	ordinal, err := strconv.ParseUint(suffix, 10, 31)
	return hasPrefix && err == nil && strconv.FormatUint(ordinal, 10) == suffix
}
