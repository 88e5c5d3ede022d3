package scope

import (
	"cmp"
	"context"
	"fmt"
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

// targets belongs to an owner's scope.
type targets struct {
	mu sync.Mutex
	// all has those that In has made, and those made for the record's entries.
	all []*Scope
	// state is being restored.
	state atomic.Pointer[component.State]
	// listing spares each target from decoding the entries of all.
	listing atomic.Pointer[listing]
}

type listing struct {
	note    string
	entries []stored.Target
}

// In returns the scope of a target. It does no I/O.
func (s *Scope) In(name string, t Target) *Scope {
	root := s.Root()
	entry := stored.Target{Name: name, Namespace: t.Namespace, KubeconfigSecret: t.KubeconfigSecret, HasConfig: t.Config != nil, ServiceAccount: t.ServiceAccount}
	root.targets.mu.Lock()
	defer root.targets.mu.Unlock()
	if earlier := root.targets.named(name); earlier != nil {
		if l := earlier.link; l.entry == entry && l.target.Gone == t.Gone && (t.Config == nil || t.Config.Host == l.target.Config.Host) {
			return earlier
		}
		return newTarget(root, entry, t, component.Invalid("target "+name, "the name is in use for another target"))
	}
	made := newTarget(root, entry, t, nil)
	made.link.isNamed, root.targets.all = true, append(root.targets.all, made)
	return made
}

// named needs t.mu.
func (t *targets) named(name string) *Scope {
	for _, s := range t.all {
		if s.link.isNamed && s.link.entry.Name == name {
			return s
		}
	}
	return nil
}

func newTarget(root *Scope, entry stored.Target, t Target, invalid error) *Scope {
	key, settings := root.key.ScopeKey, root.settings
	key.Target = targetKeyOf(root, entry)
	// Neither the garbage collector nor a finalizer could wait for an owner elsewhere.
	settings.RecordNamespace, settings.RecordFinalizer, settings.WithoutOwnerReferences = cmp.Or(key.Target.Namespace, settings.RecordNamespace), false, true
	if err := checkTarget(entry, key.Target.Namespace); err != nil {
		invalid = fmt.Errorf("target %s: %w", entry.Name, err)
	}
	s := root.factory.assemble(ownership.NewScope(key, nil), settings, cmp.Or(root.invalid, invalid))
	s.link = &link{scope: s, root: root, entry: entry, target: t}
	s.link.close()
	return s
}

func targetKeyOf(root *Scope, entry stored.Target) ownership.TargetKey {
	key := ownership.TargetKey{Name: entry.Name, Namespace: cmp.Or(entry.Namespace, root.key.Namespace)}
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

// Root returns the owner's own scope, which is s unless that is a target's.
func (s *Scope) Root() *Scope {
	if s.link != nil {
		return s.link.root
	}
	return s
}

// ListedTargets returns the entries in the record of an owner's scope. They must not be modified.
func ListedTargets(ctx context.Context, root *Scope) ([]stored.Target, error) {
	r, err := root.record.Get(ctx)
	if err != nil {
		return nil, err
	}
	note := targetsNote(r)
	if note == "" {
		return nil, nil
	}
	if known := root.targets.listing.Load(); known != nil && known.note == note {
		return known.entries, nil
	}
	entries, err := TargetsIn(r)
	if err == nil {
		root.targets.listing.Store(&listing{note, entries})
	}
	return entries, err
}

// TargetsIn returns the entries in a record.
func TargetsIn(r *record.Record) ([]stored.Target, error) {
	return stored.TargetsNote.Decode(targetsNote(r))
}

func targetsNote(r *record.Record) string {
	if e := r.Entry(stored.ScopeNotesEntry); e != nil {
		return e.Notes[string(stored.TargetsNote)]
	}
	return ""
}

// Targets returns the scopes of the targets that are listed or have been used, or none for a target's own scope.
func Targets(ctx context.Context, s *Scope) ([]*Scope, error) {
	if s.link != nil {
		return nil, nil
	}
	listed, err := ListedTargets(ctx, s)
	s.targets.mu.Lock()
	defer s.targets.mu.Unlock()
	var found []*Scope
	for _, entry := range listed {
		if target := s.targets.scopeOf(s, entry); !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	for _, target := range s.targets.all {
		if target.link.isNamed && target.link.isUsed.Load() && !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	return found, err
}

// scopeOf needs t.mu.
func (t *targets) scopeOf(root *Scope, entry stored.Target) *Scope {
	key, namesake := targetKeyOf(root, entry), t.named(entry.Name)
	// Bad values must not keep an owner from going.
	isUsable := func(s *Scope) bool { return s.invalid == nil || !root.settings.ForTeardown || !s.link.isNamed }
	if namesake != nil && namesake.key.Target == key && isUsable(namesake) {
		return namesake
	}
	if at := slices.IndexFunc(t.all, func(s *Scope) bool { return s.key.Target == key && isUsable(s) }); at >= 0 {
		return t.all[at]
	}
	target := Target{KubeconfigSecret: entry.KubeconfigSecret, Namespace: entry.Namespace, ServiceAccount: entry.ServiceAccount}
	if namesake != nil && namesake.invalid == nil && entry.IsRemote() && namesake.link.entry.IsRemote() { // Only the namespace has changed.
		target.KubeconfigSecret, target.Config, target.Gone = namesake.link.target.KubeconfigSecret, namesake.link.target.Config, namesake.link.target.Gone
	}
	made := newTarget(root, stored.Target{
		Name: entry.Name, Namespace: entry.Namespace, ServiceAccount: entry.ServiceAccount,
		KubeconfigSecret: target.KubeconfigSecret, HasConfig: entry.IsRemote() && target.KubeconfigSecret == "",
	}, target, nil)
	t.all = append(t.all, made)
	return made
}

// HasLeft reports whether s is the scope of a target that only the record knows.
func HasLeft(s *Scope) bool { return s.link != nil && !s.link.isNamed }

// wantsNothing is also true of a target whose components are all switched off, or not built yet.
func wantsNothing(s *Scope) bool {
	return s.link.isLeaving() || !slices.ContainsFunc(s.Components(), func(c *Component) bool { return !c.IsLeaving() })
}

// ReleaseTargets ends the connections and watches of all the scope's targets but some.
func ReleaseTargets(root *Scope, kept ...*Scope) {
	isKept := func(key ownership.TargetKey) bool {
		return slices.ContainsFunc(kept, func(s *Scope) bool { return s.key.Target == key })
	}
	root.factory.pool.Release(root.key.ScopeKey, isKept)
	root.targets.mu.Lock()
	defer root.targets.mu.Unlock()
	for _, s := range root.targets.all {
		if !isKept(s.key.Target) {
			s.link.opened.Store(nil)
		}
	}
}
