package contents

import (
	"cmp"
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Carry makes a component's migrations carry the claims among its objects, and those of its StatefulSets.
type Carry struct {
	// Via may be nil. The component then only refuses a state that brings claims.
	Via kube.Carrier
	// Namespace is that of the objects, for the permissions.
	Namespace string
	// Set, if not nil, returns the one StatefulSet of a component that applies it with a hook.
	Set func(context.Context, *kube.Handle) (*appsv1.StatefulSet, error)
	// IsFetched says that the objects come from a [kube.Source]. While that is down, a migration does not begin, since
	// it would stop the workloads and then not know their claims.
	IsFetched bool
}

// Declare adds the hooks to a definition that has none for a migration, and declares it. A Ready hook of its own must call [Ready].
func (c Carry) Declare(s *kube.Scope, d kube.Definition) *kube.Component {
	d.Prepare = c.receiveAfter(d.Prepare)
	if c.Via == nil {
		return s.Declare(d)
	}
	sample := Claim{Namespace: c.Namespace, Name: "claim", Via: c.Via, Application: anyApplication, Volume: "claim"}
	d.Err, d.Permissions, d.Migrated = cmp.Or(d.Err, sample.Check()), append(d.Permissions, Permissions(c.Namespace)...), Migrated
	d.CheckMigrate = c.checkMigrate
	d.Migrate = func(ctx context.Context, h *kube.Handle) error {
		return backUp(ctx, h, func() ([]existing, error) { return c.list(ctx, h) })
	}
	if d.Ready == nil {
		d.Ready = Ready
	}
	declaration := s.Declare(d)
	scope.AddFiller(scope.Filler{Component: (*scope.Component)(declaration)})
	return declaration
}

// anyApplication lets a carrier be checked before the objects are known.
var anyApplication = corev1.PodTemplateSpec{Spec: corev1.PodSpec{
	SecurityContext: &corev1.PodSecurityContext{RunAsUser: new(int64(1))},
	Containers:      []corev1.Container{{VolumeMounts: []corev1.VolumeMount{{Name: "claim"}}}},
}}

func (c Carry) load(ctx context.Context, h *kube.Handle) (*objects, error) {
	all, err := loadObjects(ctx, attemptOf(h), c.Via)
	if err != nil || c.Set == nil {
		return all, err
	}
	set, err := c.Set(ctx, h)
	all = &objects{via: c.Via}
	if err == nil {
		all.addSet(set)
	}
	return all, err
}

// list has the claims that a scale-down has left too, since a set with no replicas has no others.
func (c Carry) list(ctx context.Context, h *kube.Handle) (found []existing, err error) {
	all, err := c.load(ctx, h)
	if err != nil {
		return nil, err
	}
	add := func(claim *Claim, mustBeOurs bool) error {
		live, presence, err := claim.get(ctx, h)
		switch i := slices.IndexFunc(found, func(other existing) bool { return other.Name == claim.Name }); {
		case live == nil, mustBeOurs && presence != kube.Ours, i >= 0 && found[i].Namespace == claim.Namespace:
		case i >= 0:
			return component.Invalid("MigrateVia", "cannot carry two claims with the name %s: put one into another component", claim.Name)
		default:
			found = append(found, existing{claim, live})
		}
		return err
	}
	for i := range all.claims {
		if err := add(all.ofDeclared(&all.claims[i].claim), true); err != nil {
			return nil, err
		}
	}
	for _, set := range all.sets {
		claims, err := c.listOfSet(ctx, h, set)
		for _, claim := range claims {
			err = cmp.Or(err, add(claim, false))
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (c Carry) listOfSet(ctx context.Context, h *kube.Handle, set *appsv1.StatefulSet) (claims []*Claim, err error) {
	if presence, err := h.Get(ctx, set.DeepCopy()); err != nil || presence == kube.Foreign || len(set.Spec.VolumeClaimTemplates) == 0 {
		return nil, err
	}
	var listed corev1.PersistentVolumeClaimList
	err = h.List(ctx, &listed, client.InNamespace(set.Namespace))
	for _, claim := range listed.Items {
		if template := templateOf(set, claim.Name); template != nil {
			claims = append(claims, ofTemplate(set, template, claim.Name, c.Via))
		}
	}
	return claims, err
}

// receiveAfter runs the component's own hook, which may be nil, before any object is applied for a claim.
func (c Carry) receiveAfter(own kube.Hook) kube.Hook {
	if own == nil {
		return c.receive
	}
	return func(ctx context.Context, h *kube.Handle) error {
		if err := own(ctx, h); err != nil {
			return err
		}
		return c.receive(ctx, h)
	}
}

// receive is pending until the claims that a migration brings have their files. A tenant can add to the note, so it
// only chooses among the claims that the objects would make.
func (c Carry) receive(ctx context.Context, h *kube.Handle) error {
	if text, err := h.Note(ctx, stored.CarriedNote); err != nil {
		return err
	} else if text == "" {
		return c.openLeftovers(ctx, h)
	}
	note, err := readCarried(ctx, h)
	if err != nil {
		return err
	}
	all, err := c.load(ctx, h)
	if err != nil {
		return err
	}
	needed := slices.Clone(all.inputs)
	for _, d := range all.claims {
		if _, isBrought := note[d.claim.Name]; !isBrought {
			needed = append(needed, d.desired)
		}
	}
	// The Jobs may need these, such as their account and the repository's Secret.
	if err := scope.Apply(ctx, attemptOf(h), needed); err != nil {
		return err
	}
	var results []error
	for _, name := range note.names() {
		results = append(results, all.receive(ctx, h, name))
	}
	if err := apiclient.Worst(results...); err != nil {
		return err
	}
	return Finish(ctx, h)
}

// openLeftovers is for the claims that an earlier owner of this name has left with a mark. It looks at a StatefulSet's
// only before the set is created, which takes a request.
func (c Carry) openLeftovers(ctx context.Context, h *kube.Handle) error {
	if c.Via == nil {
		return Finish(ctx, h)
	}
	a := attemptOf(h)
	items, _, _ := a.Component.Objects().Items() // The apply reports the errors.
	var claims []*Claim
	var lacksSet bool
	for _, it := range items {
		switch it.Ref().GroupKind() {
		case object.PersistentVolumeClaim:
			claims = append(claims, &Claim{Namespace: it.Namespace, Name: it.Name})
		case object.StatefulSet:
			_, live, _ := a.Read(ctx, it, apiclient.Labelled)
			lacksSet = lacksSet || live == nil
		}
	}
	if lacksSet {
		found, err := c.list(ctx, h)
		if err != nil {
			return err
		}
		for _, claim := range found {
			claims = append(claims, claim.Claim)
		}
	}
	for _, claim := range claims {
		if err := claim.Open(ctx, h); err != nil {
			return err
		}
	}
	return Finish(ctx, h)
}

func (o *objects) receive(ctx context.Context, h *kube.Handle, name string) error {
	claim, create := o.find(name)
	if claim == nil {
		return component.Invalid("MigrateVia", "the migration brings the files of claim %s, which the component no longer has: declare it as it was at the source", name)
	}
	live, _, err := claim.get(ctx, h)
	if err == nil && live == nil {
		if _, err = claim.Prepare(ctx, h); err == nil {
			err = create(ctx, attemptOf(h))
		}
	}
	if err != nil {
		return err
	}
	return claim.Open(ctx, h)
}
