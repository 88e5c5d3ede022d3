package stored

// PinNote keeps a component at the digest to which its source's reference was first resolved.
const PinNote Note[*Pin] = "deploykit.io/pin"

// Pin holds while the reference and the inputs stay the same.
type Pin struct {
	Reference string `json:"reference"`
	// Inputs is a digest of the component's other values.
	Inputs string `json:"inputs,omitempty"`
	Digest string `json:"digest"`
	// Retried lets the next Deploy resolve the reference again, if the source no longer has the digest.
	Retried bool `json:"retried,omitempty"`
}
