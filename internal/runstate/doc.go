// Package runstate carries the state of a graph's run from the graph to the engine. The state travels in
// the context, so that it passes through wrappers that know only the verbs.
package runstate
