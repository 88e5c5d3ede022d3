// Package kubelet has what components must know of how the kubelet reads a pod.
package kubelet

import "strings"

// Literal keeps the kubelet from expanding $(NAME) in a command, an argument or a variable's value.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }
