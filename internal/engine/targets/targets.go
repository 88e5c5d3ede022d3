package targets

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the targets of an owner's scope: those that this reconcile names, and those that the record lists.

const (
	maxTargetName = 253
	// someHub stands in the key of a remote target for the hub's name, which takes a request to learn.
	someHub = "?"
)

// Target says where a scope's objects are, and as whom they are written. Package kube describes the fields.
type Target struct {
	KubeconfigSecret          string
	Config                    *rest.Config
	Namespace, ServiceAccount string
	Gone                      bool
}

// family has the targets of an owner's scope.
type family struct {
	mu sync.Mutex
	// all has those that In has made, and those made for the record's entries.
	all []*scope.Scope
	// listing spares each target from decoding the entries of all.
	listing atomic.Pointer[listing]
}

func familyOf(root *scope.Scope) *family { return scope.TargetsOf[family](root) }

type listing struct {
	note    string
	entries []stored.Target
}

// In returns the scope of a target. It does no I/O.
func In(s *scope.Scope, name string, t Target) *scope.Scope {
	root := s.Root()
	entry := stored.Target{Name: name, Namespace: t.Namespace, KubeconfigSecret: t.KubeconfigSecret, HasConfig: t.Config != nil, ServiceAccount: t.ServiceAccount}
	f := familyOf(root)
	f.mu.Lock()
	defer f.mu.Unlock()
	if earlier := f.named(name); earlier != nil {
		if l := linkOf(earlier); l.entry == entry && l.target.Gone == t.Gone && (t.Config == nil || t.Config.Host == l.target.Config.Host) {
			return earlier
		}
		return newTarget(root, entry, t, component.Invalid("name", "is in use for another target"))
	}
	made := newTarget(root, entry, t, nil)
	linkOf(made).isNamed, f.all = true, append(f.all, made)
	return made
}

// named needs f.mu.
func (f *family) named(name string) *scope.Scope {
	for _, s := range f.all {
		if linkOf(s).isNamed && linkOf(s).entry.Name == name {
			return s
		}
	}
	return nil
}

func newTarget(root *scope.Scope, entry stored.Target, t Target, invalid error) *scope.Scope {
	key, settings := root.Key().ScopeKey, *root.Settings()
	key.Target = targetKeyOf(root, entry)
	// Neither the garbage collector nor a finalizer could wait for an owner elsewhere.
	settings.RecordNamespace, settings.RecordFinalizer, settings.WithoutOwnerReferences = cmp.Or(key.Target.Namespace, settings.RecordNamespace), false, true
	l := &link{Feature: featureOf(root), root: root, entry: entry, target: t}
	l.scope = scope.NewTarget(root, key, settings, l, cmp.Or(root.Err(), checkTarget(entry, key.Target.Namespace), invalid))
	l.close()
	return l.scope
}

func targetKeyOf(root *scope.Scope, entry stored.Target) ownership.TargetKey {
	key := ownership.TargetKey{Name: entry.Name, Namespace: cmp.Or(entry.Namespace, root.Key().Namespace)}
	if entry.IsRemote() {
		key.Hub = someHub
	}
	return key
}

func checkTarget(entry stored.Target, namespace string) error {
	optional := func(field, value string, problems func(string) []string) error {
		if value == "" {
			return nil
		}
		return check.Problems(field, value, problems(value))
	}
	switch {
	case entry.Name == "" || len(entry.Name) > maxTargetName || strings.ContainsFunc(entry.Name, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) }):
		return component.Invalid("name", "must have 1 to %d bytes of printable text", maxTargetName)
	case entry.HasConfig && entry.KubeconfigSecret != "":
		return component.Invalid("Target.Config", "set either this or KubeconfigSecret")
	case entry.ServiceAccount != "" && namespace == "":
		return component.Invalid("Target.Namespace", "must be set for a ServiceAccount, since the owner has none")
	}
	return cmp.Or(optional("Target.Namespace", entry.Namespace, validation.IsDNS1123Label),
		optional("Target.KubeconfigSecret", entry.KubeconfigSecret, validation.IsDNS1123Subdomain),
		optional("Target.ServiceAccount", entry.ServiceAccount, validation.IsDNS1123Subdomain))
}

// Listed returns the entries in the record of an owner's scope. They must not be modified.
func Listed(ctx context.Context, root *scope.Scope) ([]stored.Target, error) {
	r, err := root.Record().Get(ctx)
	if err != nil {
		return nil, err
	}
	note := targetsNote(r)
	if note == "" {
		return nil, nil
	}
	if known := familyOf(root).listing.Load(); known != nil && known.note == note {
		return known.entries, nil
	}
	entries, err := ListedIn(r)
	if err != nil && !root.Settings().AbandonTargets {
		return nil, root.Record().Config().Ref().Wrap(err)
	}
	familyOf(root).listing.Store(&listing{note, entries})
	return entries, nil
}

// ListedIn returns the entries in a record.
func ListedIn(r *record.Record) ([]stored.Target, error) {
	return stored.TargetsNote.Decode(targetsNote(r))
}

func targetsNote(r *record.Record) string {
	if e := r.Entry(stored.ScopeNotesEntry); e != nil {
		return e.Notes[string(stored.TargetsNote)]
	}
	return ""
}

// Of returns the scopes of the targets that are listed or have been used, or none for a target's own scope.
func Of(ctx context.Context, s *scope.Scope) ([]*scope.Scope, error) {
	if linkOf(s) != nil {
		return nil, nil
	}
	listed, err := Listed(ctx, s)
	f := familyOf(s)
	f.mu.Lock()
	defer f.mu.Unlock()
	var found []*scope.Scope
	for _, entry := range listed {
		if target := f.scopeOf(s, entry); !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	for _, target := range f.all {
		if linkOf(target).isNamed && linkOf(target).isUsed.Load() && !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	return found, err
}

// scopeOf needs f.mu.
func (f *family) scopeOf(root *scope.Scope, entry stored.Target) *scope.Scope {
	key, namesake := targetKeyOf(root, entry), f.named(entry.Name)
	// Bad values must not keep an owner from going.
	isUsable := func(s *scope.Scope) bool { return s.Err() == nil || !root.Settings().ForTeardown || !linkOf(s).isNamed }
	if namesake != nil && namesake.Key().Target == key && isUsable(namesake) {
		return namesake
	}
	if at := slices.IndexFunc(f.all, func(s *scope.Scope) bool { return s.Key().Target == key && isUsable(s) }); at >= 0 {
		return f.all[at]
	}
	target := Target{KubeconfigSecret: entry.KubeconfigSecret, Namespace: entry.Namespace, ServiceAccount: entry.ServiceAccount}
	if namesake != nil && namesake.Err() == nil && entry.IsRemote() && linkOf(namesake).entry.IsRemote() { // Only the namespace has changed.
		target.KubeconfigSecret, target.Config, target.Gone = linkOf(namesake).target.KubeconfigSecret, linkOf(namesake).target.Config, linkOf(namesake).target.Gone
	}
	made := newTarget(root, stored.Target{
		Name: entry.Name, Namespace: entry.Namespace, ServiceAccount: entry.ServiceAccount,
		KubeconfigSecret: target.KubeconfigSecret, HasConfig: entry.IsRemote() && target.KubeconfigSecret == "",
	}, target, nil)
	f.all = append(f.all, made)
	return made
}

// HasLeft reports whether s is the scope of a target that only the record knows.
func HasLeft(s *scope.Scope) bool { return linkOf(s) != nil && !linkOf(s).isNamed }

// wantsNothing is also true of a target whose components are all switched off, or not built yet.
func wantsNothing(s *scope.Scope) bool {
	return linkOf(s).isLeaving() || !slices.ContainsFunc(s.Components(), func(c *scope.Component) bool { return !c.IsLeaving() })
}

// Release ends the connections and watches of all the scope's targets but some.
func Release(root *scope.Scope, kept ...*scope.Scope) {
	isKept := func(key ownership.TargetKey) bool {
		return slices.ContainsFunc(kept, func(s *scope.Scope) bool { return s.Key().Target == key })
	}
	featureOf(root).pool.Release(root.Key().ScopeKey, isKept)
	f := familyOf(root)
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.all {
		if !isKept(s.Key().Target) {
			linkOf(s).opened.Store(nil)
		}
	}
}
