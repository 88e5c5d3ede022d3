package peers

import "slices"

func (p *peer) owns(finalizer string) bool {
	return finalizer == p.Finalizer || p.Handles && slices.Contains(p.LegacyFinalizers, finalizer)
}

func (v *View) hasFinalizer(p *peer) bool {
	return slices.ContainsFunc(v.owner.GetFinalizers(), p.owns)
}

// HasFinalizer reports whether the owner has a finalizer that this member would remove.
func (v *View) HasFinalizer() bool { return v.hasFinalizer(v.self) }

// TearsDown reports whether this member has a teardown left to do for an owner that is being deleted.
func (v *View) TearsDown() bool { return v.tearsDown(v.self) }

func (v *View) tearsDown(p *peer) bool {
	// Observers are compared only with each other, since each stands for a controller that writes.
	isAlike := func(other *peer) bool { return other != p && other.ObserveOnly == p.ObserveOnly }
	if !v.hasFinalizer(p) || p.progressOf(v.owner).tornDown {
		return false
	}
	if slices.ContainsFunc(v.before(p), func(other *peer) bool {
		return isAlike(other) && other.sharesScope(p.Member) && v.hasFinalizer(other)
	}) {
		return false
	}
	// A finalizer that others add too does not show that this member has ever served the owner.
	isShared := slices.ContainsFunc(v.all, func(other *peer) bool {
		return isAlike(other) && other.Finalizer == p.Finalizer && !other.sharesScope(p.Member)
	})
	return p.Handles || !isShared || p.HasRecord()
}

// FinishTeardown notes that this member's teardown is over.
func (v *View) FinishTeardown() { v.self.update(v.owner, func(p *progress) { p.tornDown = true }) }

// NeededFinalizers returns the owner's finalizers without those of this member that no other member needs.
func (v *View) NeededFinalizers() []string {
	return slices.DeleteFunc(slices.Clone(v.owner.GetFinalizers()), func(finalizer string) bool {
		return v.self.owns(finalizer) && !v.anyOther(func(p *peer) bool { return !p.ObserveOnly && p.owns(finalizer) && v.tearsDown(p) })
	})
}
