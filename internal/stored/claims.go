package stored

// SetOwnerAnnotation and SetComponentAnnotation are on the claims that a StatefulSet has left behind. They name the
// scope and the component that have deleted the set. Unlike [OwnerAnnotation], they give the scope no right to the claim.
const (
	SetOwnerAnnotation     = "deploykit.io/set-owner"
	SetComponentAnnotation = "deploykit.io/set-component"
)

// SwitchedOffNote is a scope's own. It names the components that the graph has, but destroys. What they have kept
// may be wanted again.
const SwitchedOffNote Note[[]string] = "deploykit.io/switched-off"
