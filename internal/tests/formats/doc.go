// Package formats holds what each format version has stored, and tests that this release opens it.
//
// A sample is the content of one namespace, and the test that opens it also has the steps that made it. With the flag
// -write=DIRECTORY the tests take those steps beside the real controllers, and write the missing samples there.
// The files under testdata never change: a new format gets a new directory.
package formats
