// Package check validates the values that several components have in common. Its errors are terminal,
// and name the field.
package check

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
)

// Required refuses an empty value.
func Required(field, value string) error {
	if value == "" {
		return component.Invalid(field, "must not be empty")
	}
	return nil
}

// Within puts the name of a field before the error about one of its own. It returns nil for nil.
func Within(field string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s.%w", field, err)
}

// NotNegative refuses a value below zero.
func NotNegative[T ~int | ~int32 | ~int64](field string, value T) error {
	if value < 0 {
		return component.Invalid(field, "must not be negative")
	}
	return nil
}

// Name refuses what is not a valid object name of at most limit characters.
func Name(field, name string, limit int) error {
	problems := validation.IsDNS1123Subdomain(name)
	if len(name) > limit {
		problems = []string{validation.MaxLenError(limit) + " (Scope.Name derives a name that fits)"}
	}
	return Problems(field, name, problems)
}

// Problems turns what one of apimachinery's validations has found into an error.
func Problems(field, value string, problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return cmp.Or(Required(field, value), component.Invalid(field, "%q: %s", value, strings.Join(problems, "; ")))
}

// Containers refuses a container without a valid name or an image.
func Containers(field string, containers []corev1.Container) error {
	for i := range containers {
		c, at := &containers[i], fmt.Sprintf("%s[%d]", field, i)
		if err := cmp.Or(Problems(at+".Name", c.Name, validation.IsDNS1123Label(c.Name)), Required(at+".Image", c.Image)); err != nil {
			return err
		}
	}
	return nil
}
