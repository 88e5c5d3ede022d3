// Package stored lists the labels, annotations, finalizers, Secret types and notes that deploykit keeps in clusters.
// What a release has stored must open in every later one, so no value here may change.
//
// The kubectl plugin uses only the public API, and so declares its annotation deploykit.io/migrated-from itself.
package stored

// Domain ends the prefix of every label and annotation that deploykit has named.
const Domain = "deploykit.io"
