package health

import (
	"cmp"
	"slices"
)

func gateway(obj fields) Status {
	verdict := awaits(append([]string{"Accepted", "Programmed"}, reported(obj.at("status"), "ResolvedRefs")...)...)(obj)
	for _, listener := range obj.at("status").items("listeners") {
		s := allTrue(obj, listener, reported(listener, "Accepted", "ResolvedRefs", "Programmed")...)
		if c := listener.ownCondition("Conflicted"); c.isTrue() && !obj.outdated(fields(c)) {
			s = c.as(Degraded)
		}
		verdict = graver(verdict, s.about("listener "+listener.text("name")))
	}
	return graver(verdict, inPart(obj, obj.at("status")))
}

// route needs a report from each of its parents. A controller may leave that of a former parent behind.
func route(obj fields) Status {
	wanted, reports := obj.at("spec").items("parentRefs"), obj.at("status").items("parents")
	if obj["spec"] == nil && len(reports) == 0 {
		return noStatus
	}
	verdict := healthy
	for _, report := range reports {
		ref := report.at("parentRef")
		if len(wanted) == 0 || slices.ContainsFunc(wanted, func(w fields) bool { return isSameParent(obj, w, ref) }) {
			verdict = graver(verdict, accepted(obj, report).about("parent "+ref.text("name")))
		}
	}
	for _, ref := range wanted {
		if !slices.ContainsFunc(reports, func(r fields) bool { return isSameParent(obj, ref, r.at("parentRef")) }) {
			verdict = graver(verdict, progressing("NotAccepted", "parent %s has not reported on the route", ref.text("name")))
		}
	}
	return verdict
}

// isSameParent allows for a report that leaves out the section, as some controllers' do.
func isSameParent(route, wanted, reported fields) bool {
	namespace := route.at("metadata").text("namespace")
	return wanted.text("name") == reported.text("name") &&
		cmp.Or(wanted.text("kind"), "Gateway") == cmp.Or(reported.text("kind"), "Gateway") &&
		(namespace == "" || cmp.Or(wanted.text("namespace"), namespace) == cmp.Or(reported.text("namespace"), namespace)) &&
		(wanted.text("sectionName") == "" || cmp.Or(reported.text("sectionName"), wanted.text("sectionName")) == wanted.text("sectionName"))
}

// attachment returns the rule for configuration that nothing needs to take up. Whatever does so reports in a list.
func attachment(list string) rule {
	return func(obj fields) Status {
		verdict := healthy
		for _, report := range obj.at("status").items(list) {
			verdict = graver(verdict, accepted(obj, report))
		}
		return verdict
	}
}

func accepted(obj, report fields) Status {
	return graver(allTrue(obj, report, append([]string{"Accepted"}, reported(report, "ResolvedRefs", "Programmed")...)...), inPart(obj, report))
}

// inPart finds that a controller has accepted an object, but has left out some of it.
func inPart(obj, report fields) Status {
	if c := report.ownCondition("PartiallyInvalid"); c.isTrue() && !obj.outdated(fields(c)) {
		return c.as(Degraded)
	}
	if c := report.ownCondition("Accepted"); c.reason() == "ListenersNotValid" && !obj.outdated(fields(c)) {
		return c.as(Degraded)
	}
	return healthy
}
