package controller

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/sidecar"
)

// usersContainer runs a program that the user has chosen, without privileges.
func usersContainer(name string, p v1alpha1.Program, user int64, directory string) corev1.Container {
	return corev1.Container{Name: name, Image: p.Image, Command: literal(p.Command), WorkingDir: directory, SecurityContext: restricted(user)}
}

func restricted(user int64) *corev1.SecurityContext {
	security := sidecar.Restricted()
	security.RunAsUser = &user
	return security
}

// literal keeps the kubelet from expanding $(NAME) in the user's text.
func literal(args []string) (escaped []string) {
	for _, arg := range args {
		escaped = append(escaped, strings.ReplaceAll(arg, "$", "$$"))
	}
	return escaped
}
