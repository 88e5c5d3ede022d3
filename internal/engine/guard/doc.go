// Package guard has the gates that every scope has. Each judges the effect of a write, whoever asks for it, and is
// asked only when there is something to write.
//
//   - [Reach] keeps what a chart or an image yields in its namespaces.
//   - [Data] keeps what holds data, also from the garbage collector.
//   - [InUse] keeps what pods refer to.
//   - [AdmitOwner] keeps a stale view of the owner from handing objects to the garbage collector.
package guard
