package kube_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestAnEditedRecordConfirmsNoGuess(t *testing.T) {
	e := fixture.New(t, cp)
	elsewhere := cp.Namespace(t)
	theirs := &corev1.Secret{ObjectMeta: fixture.Meta(elsewhere, "theirs"), StringData: map[string]string{"word": "letmein"}}
	e.Deploy(named(e.Cluster.Scope(elsewhere, "other"), "theirs", kube.Policy{}, theirs))
	e.Deploy(named(e.Scope(), "own", kube.Policy{}, fixture.ConfigMap("a")))
	editRecord(e, `"objects":[`, `"objects":[{"version":"v1","kind":"Secret","namespace":"`+elsewhere+`","name":"theirs","removal":"delete"},`)

	pruning := e.Scope()
	e.Deploy(named(pruning, "own", kube.Policy{}, fixture.ConfigMap("a")))
	for _, s := range []*kube.Scope{pruning, e.Scope()} {
		guess := s.Declare(kube.Definition{Name: "guess", Deploy: func(context.Context, *kube.Handle) error { return errors.New("is it letmein?") }})
		assert.ErrorContains(t, guess.Deploy(t.Context()), "letmein")
	}
}
