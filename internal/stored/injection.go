package stored

const (
	// InjectionVariable, if an added init container has it empty, gets a value that lasts until the container is withdrawn.
	InjectionVariable = "DEPLOYKIT_INJECTION"
	// InjectionNote has that value.
	InjectionNote = "injected"
)
