// Package generated keeps what a chart generates, such as a password, in the place where it ends up. It talks to no server.
//
// A place is one text of one object. The package treats the templates as a black box, and works in four steps:
//
//  1. The survey renders with made-up results, and changes those to see which parts of which places depend on which
//     calls. Such a part is a hole.
//  2. Each hole is paired with the slot that was there before. Slots come from the [Ledger], or are learnt from a text
//     that someone else has rendered.
//  3. The chart is rendered with the results that the slots give their calls, so all that is derived from them fits.
//     Any other call gets a new result.
//  4. Each hole is compared with its slot. Where no known result leads to the old text, as with a hash of a password that
//     Helm has generated, the text is pinned: it is put into the object. Where that could be wrong, the render is refused.
package generated
