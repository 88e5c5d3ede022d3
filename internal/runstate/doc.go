// Package runstate carries what a graph tells the engine. It travels in the context, so that it passes through
// wrappers that know only the verbs. There are two values: the [Mode] and the [Position].
package runstate
