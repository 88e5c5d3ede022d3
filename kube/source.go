package kube

import (
	"context"
	"io/fs"
)

// Source has a chart or a folder of manifests that is kept elsewhere, such as in a registry. Package source/oci
// makes one. The component that is given a source stores the first digest, and asks for that one until its values change.
//
// A source that needs rights in the cluster, such as to read a pull secret, also has the method
// Permissions() component.Permissions.
type Source interface {
	// Fetch returns the files with that digest, or for "" those that the reference names now. A digest is "sha256:" and
	// 64 hexadecimal digits. A chart has Chart.yaml at its root. Nobody modifies the files.
	//
	// Every reconcile calls Fetch, so it should remember what a digest stands for. If the source no longer has the
	// digest, the error wraps [fs.ErrNotExist]. An error is terminal only if the same call can never succeed.
	Fetch(ctx context.Context, digest string) (files fs.FS, fetchedDigest string, err error)
	// String returns the reference, which identifies the source. It appears in the record and in errors, so it must
	// not be secret. One that ends in "@" and a digest needs no pin.
	String() string
}
