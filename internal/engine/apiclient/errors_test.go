package apiclient

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/deploykit/deploykit/component"
)

func invalid(path, detail string) error {
	return apierrors.NewInvalid(schema.GroupKind{Kind: "Service"}, "web", field.ErrorList{field.Invalid(field.NewPath(path), "value", detail)})
}

func TestClassify(t *testing.T) {
	for reason, c := range map[string]struct {
		err                         error
		conflict, terminal, notOurs bool
	}{
		"an old version":          {err: apierrors.NewConflict(schema.GroupResource{}, "web", errors.New("modified")), conflict: true},
		"a name that was taken":   {err: apierrors.NewAlreadyExists(schema.GroupResource{}, "web"), conflict: true},
		"an old UID":              {err: invalid("metadata.uid", "field is immutable"), conflict: true},
		"another manager's field": {err: apierrors.NewApplyConflict([]metav1.StatusCause{{Type: metav1.CauseTypeFieldManagerConflict}}, ""), notOurs: true},
		"a bad value":             {err: invalid("spec.type", "unsupported"), terminal: true},
		"an unknown field":        {err: apierrors.NewInternalError(errors.New("failed to create typed patch object")), terminal: true},
		"a missing right":         {err: apierrors.NewForbidden(schema.GroupResource{}, "web", errors.New("no"))},
	} {
		err := classify(c.err)
		assert.ErrorIs(t, err, c.err, reason)
		assert.Equal(t, c.conflict, errors.Is(err, ErrConflict), reason)
		assert.Equal(t, c.terminal, component.IsTerminal(err), reason)
		assert.Equal(t, c.notOurs, errors.Is(err, component.ErrNotOurs), reason)
	}
}
