package apply

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

const creatorSuffix = "/create"

// Write is what it takes to make one object as desired.
type Write struct {
	*Object
	// Live is nil if the object is absent.
	Live    *object.Live
	Body    *unstructured.Unstructured
	Manager string
	Digest  string
	// TakeOver, if not nil, are the managedFields to set first, so that the apply also removes what is in its way.
	TakeOver fields.Managers
	// Disagreeing are the IDs of the co-owners that want other content.
	Disagreeing []string
	// Unconfirmed says that values differ although nobody else has written them. Usually the server or a
	// webhook has made them so, and would again: a dry run tells.
	Unconfirmed bool
	// OnlyMarks says that the content is in place, and that a patch with the marks of marks.go will do.
	OnlyMarks bool
	// Refusal, if set, is why an update cannot have the desired result, although the server would accept it.
	Refusal error

	id ownership.Identity
	// previousManagers are those whose fields this write takes over.
	previousManagers []string
	fingerprint      object.Fingerprint
	// undoesAdditions says that the live object has items in a list that Body has empty.
	undoesAdditions bool
	// creationBody is Body with its create-only fields as desired, or nil if the two are the same.
	creationBody *unstructured.Unstructured
	// writer is set once the gates have admitted the write.
	writer apiclient.Writer
}

// Decide returns the write that makes live as desired, or nil if it is so already. Live is nil for an absent object.
func Decide(id ownership.Identity, desired *Object, live *object.Live, can apiclient.Capabilities) (*Write, error) {
	w, err := newWrite(id, desired, live)
	if err != nil {
		return nil, err
	}
	for _, amendment := range desired.amendments {
		amendment.Apply(w.Body, live)
	}
	if live != nil {
		others := sync.OnceValue(func() *fieldpath.Set {
			return live.Managers().Without(fields.Either(w.ours(), fields.Named(w.previousManagers...))).Fields(fields.Anyone)
		})
		placeholders := fields.Placeholders{Others: others, Applied: !w.changesContent(), Lists: w.placeholderLists()}
		w.closeEmptyRules()
		placeholders.Yield(live.Content(), w.Body.Object)
		w.preserveCreateOnly(can)
		w.holdBackGrowth()
		w.undoesAdditions = placeholders.UndoesAdditions(live.Content(), w.Body.Object)
		// The digest shows a dropped field, field ownership shows anyone's edit, and the values show the rest.
		if !desired.Resend && !live.Terminating() && !w.changesContent() && !w.dropsOwner() && (can.HidesManagers(live) || w.ownsBody()) {
			if w.OnlyMarks = !w.undoesAdditions && fields.Contains(live.Content(), w.withoutMarks()); w.OnlyMarks && w.hasMarks() {
				return nil, nil
			}
			w.Unconfirmed = !w.OnlyMarks
		}
	}
	for name, value := range desired.Signals {
		object.SetAnnotation(w.Body, name, value)
	}
	if live == nil {
		return w, nil
	}
	w.Disagreeing = w.disagreeingCoOwners()
	if !can.HidesManagers(live) {
		if w.TakeOver, err = w.takeOver(); err != nil {
			return nil, err
		}
	}
	w.handOverReplicas()
	w.resetService()
	return w, nil
}

// newWrite checks that the object may be written, and marks its body.
func newWrite(id ownership.Identity, desired *Object, live *object.Live) (*Write, error) {
	body, digest, err := desired.Encode(id)
	if err != nil {
		return nil, err
	}
	w := &Write{Object: desired, Live: live, Body: body, Digest: digest, id: id}
	marks := ownership.Marks{Policy: desired.Policy, Live: live, Digest: digest}
	if live != nil {
		if marks.Adopt, err = ownership.CanApply(id, live, desired.Policy); err != nil {
			return nil, err
		}
		w.previousManagers, marks.PreviousManagers = adoptedFrom(desired, live, marks.Adopt)
	}
	w.Manager = ownership.Mark(id, body, marks)
	return w, nil
}

// Encode returns the object's body, and a digest of it that is stored and so must never change.
func (o *Object) Encode(id ownership.Identity) (body *unstructured.Unstructured, digest string, err error) {
	if body, err = o.Body(); err != nil {
		return nil, "", err
	}
	compared, err := o.withoutCreateOnly(body)
	if err != nil {
		return nil, "", err
	}
	encoded, err := json.Marshal(compared)
	return body, names.Digest(string(encoded), strconv.FormatBool(id.Collected(o.Ref.Namespace, o.Policy))), component.Terminal(err)
}

// adoptedFrom returns the managers whose fields are taken over now, and those whose fields still could be.
// Both must have been there at the adoption: a later manager of the same name is another program.
func adoptedFrom(desired *Object, live *object.Live, adopting bool) (now, later []string) {
	present := strings.FieldsFunc(live.Annotation(stored.PreviousManagersAnnotation), func(r rune) bool { return r == ',' })
	if adopting {
		if len(desired.PreviousManagers) > 0 {
			return desired.PreviousManagers, nil
		}
		present = live.Managers().Without(ownership.IsEngine).Names()
	}
	for _, manager := range present {
		if slices.Contains(desired.PreviousManagers, manager) {
			now = append(now, manager)
		} else if !desired.Policy.Shared && !desired.Partial {
			later = append(later, manager)
		}
	}
	return now, later
}

// dropsOwner reports whether the write removes the owner reference, although the digest stays.
func (w *Write) dropsOwner() bool {
	return w.Policy.References == ownership.Never && !w.strayReferences().Empty()
}

func (w *Write) changesContent() bool {
	return w.Live.Annotation(stored.DigestAnnotation) != w.Digest
}

// creator is the field manager of a create. It differs from that of patches, so that a later apply can
// take over what the create has set and nothing else.
func (w *Write) creator() string { return w.Manager + creatorSuffix }

// ours chooses the write's manager and, on a shared object, those of the other co-owners. They apply the
// same content, yet take from each other any field that the server respells.
func (w *Write) ours() fields.Filter {
	chosen := fields.AppliedBy(w.Manager)
	if w.CreateFirst {
		chosen = fields.Either(chosen, fields.Named(w.creator()))
	}
	if w.Policy.Shared {
		chosen = fields.Either(chosen, w.id.CoOwnerManagers(w.Live))
	}
	return chosen
}

// ownsBody reports whether nobody else has written a field of the body, and there is nothing to take over.
func (w *Write) ownsBody() bool {
	managers, body := w.Live.Managers(), w.withoutMarks()
	return len(w.previousManagers) == 0 &&
		(managers.Cover(w.Manager, body) || (w.Policy.Shared || w.CreateFirst) && managers.CoverTogether(w.ours(), body))
}

func (w *Write) disagreeingCoOwners() (ids []string) {
	if !w.Policy.Shared || !w.changesContent() {
		return nil
	}
	for other, digest := range w.id.OtherCoOwners(w.Live) {
		if digest != w.Digest && digest != stored.AnyContent {
			ids = append(ids, other)
		}
	}
	slices.Sort(ids)
	return ids
}
