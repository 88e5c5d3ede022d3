package operatortest

import (
	"math/rand/v2"
	"slices"
)

// maxDrifts limits the edits and deletions in a standard sequence.
const maxDrifts = 16

// standard returns the sequences that every operator goes through, the plainest first.
func (l *lab) standard() (all []sequence) {
	first, last := do(apply, 0), do(apply, l.valid-1)
	if running := l.specsThat(false); len(running) > 0 {
		first, last = do(apply, running[0]), do(apply, running[len(running)-1])
	}
	var rise sequence
	for spec := range l.valid {
		rise = append(rise, do(apply, spec))
	}
	life := append(slices.Clone(rise), do(deleteOwner, 0))
	all = append(all, sequence{first, do(idle, 0), do(restart, 0), do(deleteOwner, 0), first}, life)
	all = slices.Concat(all, l.hibernations(), l.rebuilds(), l.otherOrders())
	for _, f := range writeFaults {
		all = append(all, life.under(f, everyWrite))
	}
	for _, writes := range []int{2, 4, 7} {
		all = append(all, life.under(halfway, only(writes)))
	}
	all = append(all, life.under(stale, only(3)), append(sequence{first}, life[1:].under(unseen, span{})...))
	if l.hasRemoteTarget() {
		for _, f := range outages {
			all = append(all, life.under(f, span{}))
		}
	}

	for spec := range l.valid {
		other := do(apply, (spec+l.valid-1)%l.valid)
		all = append(all, sequence{other, do(breakPods, spec), other, do(breakPods, spec), do(deleteOwner, 0)}, sequence{do(breakPods, spec), do(apply, (spec+1)%l.valid)})
	}
	for i := range len(l.specs) - l.valid {
		all = append(all, sequence{do(applyInvalid, i), first, do(applyInvalid, i), last, do(applyInvalid, i), do(deleteOwner, 0)})
	}

	drifts := sequence{last}
	for n := range min(2*len(l.known.Installs[last.n].Objects), maxDrifts) {
		drifts = append(drifts, do(driftObject, n))
	}
	moves := sequence{first, do(moveShard, 0), do(callOff, 0), do(pause, last.n), do(migrate, 0)}
	rebirths := sequence{first, do(deleteOrphan, 0), last, do(deleteForeground, 0), last, do(deleteForced, 0), last}
	return append(all,
		drifts,
		slices.Concat(sequence{do(webhook, 0)}, rise, sequence{do(restart, 0), do(driftObject, 0), do(deleteOwner, 0)}),
		sequence{first, do(passTime, renewal), last, do(passTime, decade), do(clockBack, 0), do(deleteOwner, 0)},
		sequence{first, do(forgeRecord, 0), do(redirectRecord, 0), do(damageRecord, 0), last, do(deleteRecord, 0), do(migrateEdited, 0), do(forgeRecord, 0), do(deleteOwner, 0)},
		append(sequence{first}, moves[1:].under(lostReply, everyWrite)...), sequence{first, do(migrate, 0).with(crashAfter, everyWrite)},
		sequence{first, do(callOff, 0).with(halfway, only(2)), do(callOff, 1).with(halfway, only(4))},
		rebirths.under(stale, only(3)), append(rebirths[:6:6].under(down, span{}), last),
		sequence{last, do(deleteNamespace, 0)},
	)
}

// The hours until a certificate is due for renewal, and until a CA has expired, by their defaults.
const (
	renewal = 70 * 24
	decade  = 11 * 365 * 24
)

// otherOrders returns a sequence from each spec to each other. Of many specs it takes a sample.
func (l *lab) otherOrders() (all []sequence) {
	const most = 12
	for from := range l.valid {
		for to := range l.valid {
			if from != to && to != from+1 && l.mayFollow(from, to) {
				all = append(all, sequence{do(apply, from), do(apply, to), do(apply, from)})
			}
		}
	}
	random := rand.New(rand.NewPCG(l.Seed, 0))
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(len(all), most)]
}

// random returns the nth random sequence of the seed.
func (l *lab) random(n int) (q sequence) {
	const steps = 6
	r := rand.New(rand.NewPCG(l.Seed, uint64(n)+1))
	if r.IntN(5) == 0 {
		q = append(q, do(webhook, 0))
	}
	actions := []action{
		apply, apply, apply, apply, apply, apply, apply, apply, breakPods, breakPods, driftObject, driftObject, passTime, passTime, clockBack, restart,
		forgeRecord, redirectRecord, damageRecord, deleteRecord, pause, migrate, migrateEdited, callOff, callOff, deleteOwner, deleteForeground, deleteOrphan, deleteForced,
	}
	if len(l.specs) > l.valid {
		actions = append(actions, applyInvalid, applyInvalid, applyInvalid)
	}
	if l.hasMembers {
		actions = append(actions, rebuildMember, rebuildMember, rebuildMember)
	}
	if l.Sharded {
		actions = append(actions, moveShard, moveShard, moveShard, moveShard)
	}
	spec := r.IntN(l.valid)
	for i, isGone := 0, true; i < steps; i++ {
		next := do(pick(r, actions), 0)
		if isGone && next.action != breakPods && next.action != applyInvalid {
			next.action = apply
		}
		switch isGone = false; next.action {
		case apply, breakPods, pause:
			spec = (spec + 1 + r.IntN(max(l.valid-1, 1))) % l.valid
			next.n = spec
		case applyInvalid:
			next.n = r.IntN(len(l.specs) - l.valid)
		case driftObject, deleteRecord, callOff, rebuildMember:
			next.n = r.IntN(1000)
		case passTime:
			next.n = pick(r, []int{1, renewal, renewal, 100 * 24, 7 * 365 * 24, decade})
		case deleteOwner, deleteForeground, deleteOrphan, deleteForced:
			isGone = true
		default:
		}
		q = append(q, l.disturb(r, next))
	}
	return append(q, l.disturb(r, do(pick(r, []action{deleteOwner, deleteOwner, deleteOwner, deleteForeground}), 0)))
}

func (l *lab) disturb(r *rand.Rand, s step) step {
	if l.hasRemoteTarget() && r.IntN(5) == 0 {
		return s.with(pick(r, outages), span{})
	}
	switch first := 1 + r.IntN(10); r.IntN(8) {
	case 0:
		return s
	case 1, 2, 3:
		return s.with(pick(r, writeFaults), span{first, first + r.IntN(4)})
	case 4, 5:
		return s.with(halfway, only(first))
	default:
		return s.with(pick(r, []fault{unseen, down, stale}), only(first))
	}
}

func pick[E any](r *rand.Rand, choices []E) E { return choices[r.IntN(len(choices))] }
