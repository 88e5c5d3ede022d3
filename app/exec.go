package app

import (
	"context"
)

// Executor runs commands in pods. Package podexec has one for clusters, and package apptest a fake.
type Executor interface {
	// Exec runs the command in one pod, and returns its standard output if it exits with zero. While no pod
	// fits, it returns a [component.PendingError] with a RetryAfter.
	Exec(context.Context, Command) ([]byte, error)
}

// Command is a program to run in a pod.
type Command struct {
	// Namespace and Labels select the pods. Any one of them will do.
	Namespace string
	Labels    map[string]string
	Container string
	// AllowUnready takes a pod that is not ready, as long as the container runs.
	AllowUnready bool
	// Args are the program and its arguments. No shell reads them.
	Args  []string
	Stdin []byte
	// Sensitive keeps standard error out of errors. Standard output is never in them.
	Sensitive bool
}
