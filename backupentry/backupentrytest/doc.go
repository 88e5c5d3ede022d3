// Package backupentrytest stands in for Gardener in tests. It has CRDs for the
// core and extension kinds of BackupEntry and BackupBucket, and a [Controller]
// that answers requests on them as a gardenlet and a provider extension would.
//
// Gardener serves the core kinds from its own API server, which a CRD only
// approximates. Here an annotation does not raise the generation, it is the
// controller that removes "reconcile", and only the schema is validated. The kinds
// are independent too: a core entry gets no extension entry, and no entry needs
// its bucket or writes a Secret.
//
// Like that server, the controller leaves "reconcile" on a core object if it came
// with a change of spec. The object is then not ready until another update.
//
// As under a gardenlet, the restore of a core entry stays at Processing without an
// owner reference of kind Shoot. It also needs that Shoot's ShootState, if the test
// has installed that kind.
package backupentrytest
