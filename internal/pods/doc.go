// Package pods has what components share about pods: those of a Job, how the kubelet reads them, and waits for them.
package pods
