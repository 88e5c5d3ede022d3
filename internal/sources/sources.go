// Package sources pins a component to the digest that its [kube.Source] had when the component's values last changed.
package sources

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

var validDigest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// Fetched is one version of a source. The zero value stands for no source: its Pin removes the note.
type Fetched struct {
	Files  fs.FS
	Digest string

	// pin is nil if there is nothing to store.
	pin *stored.Pin
}

// Fetch returns the pinned version of the source. It resolves the reference anew if there is no pin, or if the
// reference or inputs, a digest of the component's other values, has changed. It writes nothing.
func Fetch(ctx context.Context, h *kube.Handle, src kube.Source, inputs string) (Fetched, error) {
	pin, err := currentPin(ctx, h, src.String(), inputs)
	if err != nil {
		return Fetched{}, err
	}
	fetched, err := fetch(ctx, src, pin.Digest, inputs)
	switch isGone := pin.Digest != "" && errors.Is(err, fs.ErrNotExist); {
	case isGone && pin.Retried:
		return fetch(ctx, src, "", inputs)
	case isGone:
		return Fetched{}, fmt.Errorf("%w: push the pinned version again, or take what the reference names now "+
			"with \"kubectl deploykit retry\" or a change of the component's values", err)
	default:
		return fetched, err
	}
}

// currentPin returns the zero value if no pin holds for the reference and the inputs.
func currentPin(ctx context.Context, h *kube.Handle, reference, inputs string) (stored.Pin, error) {
	if _, digest, _ := strings.Cut(reference, "@"); validDigest.MatchString(digest) {
		return stored.Pin{}, nil
	}
	pin, err := stored.PinNote.Get(ctx, h)
	if err != nil || pin == nil || pin.Reference != reference || pin.Inputs != inputs {
		return stored.Pin{}, err
	}
	// A tenant can edit the record, and the source puts the digest into a URL.
	if !validDigest.MatchString(pin.Digest) {
		return stored.Pin{}, component.Terminal(fmt.Errorf("the record's note %q has no valid digest: "+
			"remove the note, or change the component's values", string(stored.PinNote)))
	}
	return *pin, nil
}

func fetch(ctx context.Context, src kube.Source, pinned, inputs string) (Fetched, error) {
	files, digest, err := src.Fetch(ctx, pinned)
	switch {
	case err != nil:
		return Fetched{}, err
	case files == nil || !validDigest.MatchString(digest):
		return Fetched{}, component.Invalid("Source", "%s has returned no files, or no valid digest", src)
	case pinned != "" && digest != pinned:
		return Fetched{}, component.Invalid("Source", "%s has returned %s in place of %s", src, digest, pinned)
	case strings.HasSuffix(src.String(), "@"+digest):
		return Fetched{Files: files, Digest: digest}, nil
	default:
		return Fetched{Files: files, Digest: digest, pin: &stored.Pin{Reference: src.String(), Inputs: inputs, Digest: digest}}, nil
	}
}

// Pin stores the digest for later calls of [Fetch] with the same component's handle. Call it before any object is
// written that was made from the files. It sends no request if the pin is unchanged, or in a dry run.
func (f Fetched) Pin(ctx context.Context, h *kube.Handle) error {
	if !h.Recording() {
		if f.pin == nil {
			return nil
		}
		return component.Invalid("Source", "the digest of %s is pinned in the record: name a digest, or do not use kube.WithoutRecord", f.pin.Reference)
	}
	if f.pin != nil {
		// The files may have been fetched before another process, or a restore, has stored a pin.
		current, err := currentPin(ctx, h, f.pin.Reference, f.pin.Inputs)
		if err != nil {
			return err
		}
		if current.Digest != "" && current.Digest != f.Digest && !current.Retried {
			return fmt.Errorf("%s has been pinned to %s meanwhile, which the next reconcile fetches", current.Reference, current.Digest)
		}
	}
	return stored.PinNote.Set(ctx, h, f.pin)
}

// Permissions returns the rights that the source needs in the cluster. The source may be nil.
func Permissions(src kube.Source) component.Permissions {
	if lister, ok := src.(interface{ Permissions() component.Permissions }); ok {
		return lister.Permissions()
	}
	return nil
}
