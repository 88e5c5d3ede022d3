// Package operators gives random operators to package operatortest: graphs drawn from all built-in components, under
// all options of the reconciler. A few run in make test-long, and many in make soak.
//
// A new component or option joins the list in features_test.go.
package operators
