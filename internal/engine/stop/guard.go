package stop

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// Admit holds a write that would start pods on another component's claim before that has its files, whether or not
// the one component depends on the other.
func (Workloads) Admit(ctx context.Context, a *scope.Attempt, w gate.Write) error {
	kind := w.Ref.GroupKind()
	if w.DryRun || !MayHavePods(kind) || IsStopped(kind, w.Body) || len(Claims(w.Body)) == 0 {
		return nil
	}
	r, err := a.Record.Get(ctx)
	if err != nil {
		return err
	}
	for _, c := range slices.Concat(notedClaims(r), declaredClaims(a.Scope, w.Ref.Namespace)) {
		isRunning := w.Live != nil && !IsStopped(kind, w.Live.Content()) && Mounts(w.Live.Content(), c.name)
		if c.filler == a.Identity.Component || isRunning || !Mounts(w.Body, c.name) {
			continue
		}
		ref := object.Ref{GroupVersionKind: object.PersistentVolumeClaim.WithVersion("v1"), NamespacedName: client.ObjectKey{Namespace: w.Ref.Namespace, Name: c.name}}
		if live, err := a.Session.Get(ctx, ref, apiclient.Any); err != nil {
			return ref.Wrap(err)
		} else if c.lacksFiles(live) {
			return component.Pending("ClaimNotReady", fmt.Sprintf("%s %s waits for the files of claim %s, from %s, which must be switched on and must not depend on this node",
				w.Ref.Kind, w.Ref.Name, c.name, c.filler))
		}
	}
	return nil
}

// guardedClaim is a claim that a component may have yet to open.
type guardedClaim struct {
	name, filler string
	// lacksFiles gets nil for a claim that does not exist.
	lacksFiles func(*object.Live) bool
}

// notedClaims also tells of a component that is not built or loaded in this step.
func notedClaims(r *record.Record) (claims []guardedClaim) {
	lacksFiles := func(live *object.Live) bool {
		return live == nil || live.Annotation(stored.ContentsAnnotation) != stored.ContentsCurrent
	}
	carried := scope.Carried(r)
	for _, filler := range slices.Sorted(maps.Keys(carried)) {
		backups, _ := stored.Note[map[string]json.RawMessage](stored.CarriedNote).Decode(carried[filler]) // That component reports the error.
		for _, name := range slices.Sorted(maps.Keys(backups)) {
			claims = append(claims, guardedClaim{name, filler, lacksFiles})
		}
	}
	for _, e := range r.Components {
		if name := e.Notes[stored.FillingNote]; name != "" {
			claims = append(claims, guardedClaim{name, e.Name, lacksFiles})
		}
	}
	return claims
}

// declaredClaims also tells of a component that has not begun, or that has been switched off since.
func declaredClaims(s *scope.Scope, namespace string) (claims []guardedClaim) {
	for _, filler := range scope.Fillers(s) {
		lacksFiles := func(live *object.Live) bool {
			if live == nil {
				return filler.FillsNew && !filler.IsLeaving()
			}
			return live.Annotation(stored.ContentsAnnotation) == stored.ContentsUnfilled
		}
		items, _, _ := filler.Objects().Items() // That component reports the error.
		for _, it := range items {
			if it.Ref().GroupKind() == object.PersistentVolumeClaim && it.Namespace == namespace {
				claims = append(claims, guardedClaim{it.Name, filler.Name(), lacksFiles})
			}
		}
	}
	return claims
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
