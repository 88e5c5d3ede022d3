// Package scope runs one verb of one component. Features plug in through [Plugins] and [Settings].
//
// A [Factory] makes a [Scope] for each reconcile, on which each [Component] is declared. A verb is a [Call], which makes
// an [Attempt] for each try. Package kube defines its types over these, which is why they have no exported fields.
package scope
