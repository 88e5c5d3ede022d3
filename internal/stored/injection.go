package stored

const (
	// InjectionVariable gets a value that lasts until the container is withdrawn, if an added init container has it empty.
	InjectionVariable = "DEPLOYKIT_INJECTION"
	// InjectionNote has that value.
	InjectionNote = "injected"
)
