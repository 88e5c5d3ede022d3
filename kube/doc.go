// Package kube is deploykit's connection to the API server: it reads, applies, records and watches.
//
// # The model
//
// A [Cluster] is an operator's connection to one API server, and lives as long as the process. Its cache
// holds the operator's own objects, and the other objects that were read, so that a reconcile with
// nothing to change sends no request.
//
// A [Scope] is one owner's view of the cluster for one reconcile. The owner is usually a custom resource.
// Every object that the scope applies names the scope in an annotation, and no other object is changed or
// deleted unless a [Policy] adopts it.
//
// A [Component] is declared on a scope, from a [Definition] of what should exist, and has all the verbs of
// package component. A [Hook] replaces or extends one verb, and reads and writes through a [Handle].
//
// The record is the scope's inventory: one ConfigMap that lists its components, their objects and their
// notes. An object is listed before it is written, so that a later reconcile can find it after any crash.
// To prune is to remove what the record lists but the scope no longer wants.
//
// A shared object has several co-owners in place of one owner. An injection is a set of additions to the
// pod template of a workload that belongs to someone else.
//
// # Extension points
//
// A scope can be made with a [Mutator], which changes objects before they are compared, a [Gate], which may refuse or
// hold any write, and a [Listener], which hears what was done.
//
// # Dry runs
//
// Under Plan, every call in this package that gets the plan's context writes nothing, however deeply it
// is nested. Later calls read what earlier ones would have written.
package kube
