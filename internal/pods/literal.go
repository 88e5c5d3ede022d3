package pods

import "strings"

// Literal keeps the kubelet from expanding $(NAME) in a command, an argument or a variable's value.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }
