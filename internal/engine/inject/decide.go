package inject

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// Change is what it takes to bring a component's additions about.
type Change struct {
	Ref  object.Ref
	Live *object.Live
	// Added is empty if all earlier additions are to go.
	Added Overlay
	// Template is the pod template that is expected to result.
	Template fields.Map
	// TakeOver, if not nil, are the managedFields to set first.
	TakeOver fields.Managers
	// Unconfirmed says that values differ although nobody else has written them. A dry run tells whether
	// that is a webhook's doing.
	Unconfirmed bool
	// CertificateExpiry is the end of a certificate that the change replaces in the pods, or zero.
	CertificateExpiry time.Time

	id           ownership.Identity
	marker       string
	predecessors []string
	mayFollow    []string
	// onlyOrder says that the workload has the additions, but before containers of its own.
	onlyOrder bool
	// rewritten has the conflicts that only the server would see.
	rewritten []*conflictError
}

// Decide returns the change that a workload needs, or nil if it has the additions already. It is as pure
// as the functions in spec.
func Decide(id ownership.Identity, ref object.Ref, live *object.Live, spec Spec, can apiclient.Capabilities) (*Change, error) {
	spec.Predecessors = slices.Concat(spec.Predecessors, heirsOf(id, live, append([]string{id.ID()}, spec.Predecessors...)...))
	owners := analyze(id, live, spec.Predecessors...)
	c := &Change{Ref: ref, Live: live, id: id, predecessors: spec.Predecessors}
	err := c.add(owners, spec, nil)
	if err == nil && len(spec.Predecessors) == 0 {
		isInOrder := len(c.misplaced(owners)) == 0
		if c.inPlace(owners, can) {
			if isInOrder {
				return nil, nil
			}
			c.onlyOrder, c.Template = true, owners.inOrder()
			return c, nil
		}
		c.Unconfirmed = isInOrder && len(c.Added) > 0 && live.Annotation(markerName(id)) == c.marker && live.Managers().Cover(id.CoOwnerManager(), c.body())
	}
	adopted := owners.adoptable(spec)
	if len(adopted) > 0 {
		err = c.add(owners, spec, adopted)
	}
	if err != nil {
		return nil, err
	}
	c.rewritten = owners.rewritten(c.Added)
	c.Template = c.Added.AddTo(adopted.RemoveFrom(owners.removable().RemoveFrom(owners.template)))
	if err := spec.check(owners.template, c.Template); err != nil {
		return nil, err
	}
	paths, predecessors := owners.toTakeOver(adopted), managersOf(spec.Predecessors...)
	if (!paths.Empty() || slices.ContainsFunc(live.Managers(), predecessors)) && !can.HidesManagers(live) {
		c.TakeOver, err = live.Managers().TakeOver(id.CoOwnerManager(), ref.GroupVersion().String(), predecessors, paths)
	}
	return c, err
}

func (c *Change) add(owners *podTemplateOwners, spec Spec, hidden Overlay) (err error) {
	c.Added, err = owners.additions(spec, hidden)
	c.mayFollow = owners.mayFollow(c.Added)
	c.marker = encodeMarker(c.id, c.Added, c.mayFollow)
	return err
}

func (c *Change) inPlace(owners *podTemplateOwners, can apiclient.Capabilities) bool {
	if len(c.Added) == 0 {
		return owners.untouched()
	}
	if c.Live.Verified(c.fingerprint()) {
		return true
	}
	body := c.body()
	return fields.Contains(c.Live.Content(), body) && (can.HidesManagers(c.Live) || c.Live.Managers().Cover(c.id.CoOwnerManager(), body))
}

// wanted tells this change from others. A new order is a restart of its own, with its own approval.
func (c *Change) wanted() string {
	if !c.onlyOrder {
		return c.marker
	}
	words := []string{c.marker}
	for _, list := range containerLists {
		for _, container := range containersOf(c.Template, list) {
			words = append(words, nameOf(container))
		}
	}
	return strings.Join(words, " ")
}

func (c *Change) fingerprint() object.Fingerprint {
	return object.Fingerprint{Writer: object.Hash(c.id.CoOwnerManager()), Content: object.Hash(c.marker)}
}

// body returns what to apply: only the additions and their marker.
func (c *Change) body() fields.Map {
	u := c.Ref.Empty()
	c.fill(u, c.Added.AddTo(fields.Map{}))
	return u.Object
}

func (c *Change) fill(u *unstructured.Unstructured, template fields.Map) {
	setTemplate(u, template)
	object.SetAnnotation(u, markerName(c.id), c.marker)
	for _, id := range c.predecessors {
		object.RemoveAnnotation(u, stored.InjectionAnnotationPrefix+id)
	}
}

func setTemplate(u *unstructured.Unstructured, template fields.Map) {
	_ = unstructured.SetNestedField(u.Object, template, "spec", "template") // A workload's spec is a map.
}
