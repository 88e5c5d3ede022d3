package kube

import (
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/guard"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/engine/revert"
)

var (
	// ErrExternal stops pruning or teardown at a component that has had effects outside Kubernetes, or at a chart with
	// delete hooks, since the record cannot stand in for its Destroy. Build the component and destroy it, or use [AbandonExternal].
	ErrExternal = recordops.ErrExternal
	// ErrOutOfReach refuses an object outside the namespaces in [Definition.Within].
	ErrOutOfReach = guard.ErrOutOfReach
	// ErrDisagreement says that the co-owners of a shared object want different content.
	ErrDisagreement = apply.ErrDisagreement
	// ErrContested says that someone keeps reverting a change, and that the next repair has to wait.
	ErrContested = revert.ErrContested
)
