package redact_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/redact"
)

func newRedactor() *redact.Redactor {
	r := &redact.Redactor{Public: func() []string { return []string{"rabbitmq:4.1"} }}
	r.Add(&corev1.Secret{StringData: map[string]string{"type": "rabbitmq", "pin": "42", "word": "hidden"}, Data: map[string][]byte{"k": []byte("p@ss \"word\"\n")}})
	r.Add(&unstructured.Unstructured{Object: map[string]any{"data": map[string]string{"k": "ZW5jb2RlZA=="}}})
	return r
}

func TestText(t *testing.T) {
	r := newRedactor()
	for text, want := range map[string]string{
		`plain p@ss "word"`:        `plain (hidden)`,
		`quoted "p@ss \"word\"\n"`: `quoted "(hidden)"`,
		`encoded, or ZW5jb2RlZA==`: `(hidden), or (hidden)`,
		`"42" in 42 s`:             `(hidden) in 42 s`,
		`rabbitmq in rabbitmq:4.1`: `(hidden) in rabbitmq:4.1`,
		`already (hidden)`:         `already (hidden)`,
	} {
		assert.Equal(t, want, r.Text(text))
	}
}

func TestErrorCleansEveryRefusalWithin(t *testing.T) {
	first, second := apierrors.NewBadRequest("not encoded"), apierrors.NewBadRequest("nor rabbitmq")
	err := newRedactor().Error(fmt.Errorf("both: %w", errors.Join(first, second)))
	assert.EqualError(t, err, "both: not (hidden)\nnor (hidden)")
	assert.True(t, apierrors.IsBadRequest(err))
	assert.Equal(t, "nor (hidden)", second.ErrStatus.Message)
}
