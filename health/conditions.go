package health

// alarms are the conditions that mean a problem or unfinished work when True, the gravest first.
var alarms = []struct {
	name  string
	state State
}{
	{"Stalled", Failed},
	{"Failed", Failed},
	{"Degraded", Degraded},
	{"Reconciling", Progressing},
}

// goals are the conditions that spell success when True. The first one that an object has decides.
var goals = []struct {
	name      string
	whenFalse State
}{
	{"Ready", Progressing},
	{"Available", Progressing},
	{"Succeeded", Failed}, // Unknown while running, so False is final.
	{"Complete", Progressing},
}

func standardConditions(obj fields) Status {
	if paused, isPaused := switchedOff(obj); isPaused {
		return paused
	}
	if obj.outdated(obj.at("status")) {
		return unobserved
	}
	for _, alarm := range alarms {
		if c := obj.condition(alarm.name); c.isTrue() {
			if obj.outdated(fields(c)) {
				return unobserved
			}
			return c.as(alarm.state)
		}
	}
	for _, goal := range goals {
		switch c := obj.condition(goal.name); {
		case c == nil:
			continue
		case obj.outdated(fields(c)):
			return unobserved
		case c.isTrue(), goal.name == "Available" && obj.isScaledToZero():
			return healthy
		case c.isFalse():
			return c.as(goal.whenFalse)
		default:
			return c.as(Progressing)
		}
	}
	// Next to a goal, Progressing=True can mean "finished", as it does on a Deployment. Alone, it cannot.
	if c := obj.condition("Progressing"); c.isTrue() {
		return c.as(Progressing)
	}
	return Status{Healthy, "NoKnownCondition", "the status has no condition that tells readiness"}
}
