package generated

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// This file finds what an object was called, if its name is generated or depends on the namespace.

// namesOf returns the first part of the places in each object.
func namesOf(objects []*unstructured.Unstructured, releaseNamespace string) []string {
	all, counts := make([]string, len(objects)), map[string]int{}
	for i, obj := range objects {
		all[i] = objectName(obj, obj.GetName(), releaseNamespace)
		// A hook and an ordinary object can have one name.
		if counts[all[i]]++; counts[all[i]] > 1 {
			all[i] += "#" + strconv.Itoa(counts[all[i]])
		}
	}
	return all
}

// findMoves returns the names that the previous objects have in this namespace, by their old ones.
func (h *history) findMoves() map[string]string {
	if h.InPreviousNamespace == nil {
		return nil
	}
	there, err := run(h.InPreviousNamespace, h.survey.base.sharesIncluded, firstMadeUp)
	if err != nil || !slices.EqualFunc(there.objects, h.survey.base.objects, func(a, b *unstructured.Unstructured) bool { return a.GetKind() == b.GetKind() }) {
		return nil
	}
	moves := map[string]string{}
	for i, name := range namesOf(there.objects, h.Previous.Namespace) {
		moves[name] = h.survey.objectNames[i]
	}
	return moves
}

// moved returns the places, and each also as it may be called in this namespace. For an object that the chart
// does not have now, that can only be told from its name.
func moved[T any](places map[Place]T, moves map[string]string, from, to string) map[Place]T {
	if from == "" || from == to {
		return places
	}
	all := map[Place]T{}
	for _, place := range slices.Sorted(maps.Keys(places)) {
		object, path, _ := strings.Cut(string(place), ":")
		objects := []string{moves[object]}
		if objects[0] == "" {
			objects = replacements(object, from, to)
		}
		for _, object := range objects {
			all[placeOf(object, path)], all[placeOf(object, strings.ReplaceAll(path, from, to))] = places[place], places[place]
		}
	}
	maps.Copy(all, places)
	return all
}

// replacements returns a name with all occurrences of a text replaced, and with each one alone.
func replacements(name, from, to string) []string {
	parts := strings.Split(name, from)
	all := []string{strings.Join(parts, to)}
	for i := 1; i < len(parts); i++ {
		all = append(all, strings.Join(parts[:i], from)+to+strings.Join(parts[i:], from))
	}
	return all
}

// findGeneratedNames gives the places of an object with a generated name the name that it has had.
func (h *history) findGeneratedNames() {
	s, alike := h.survey, map[string][]int{}
	for i, obj := range s.base.objects {
		if p := s.patterns[spot{i, namePath}]; p != nil {
			masked := objectName(obj, p.masked(), h.Namespace)
			alike[masked] = append(alike[masked], i)
		}
	}
	for _, masked := range slices.Sorted(maps.Keys(alike)) {
		olds := h.namesLike(alike[masked][0])
		isSame := h.hasSameLabels(alike[masked], olds)
		for _, i := range alike[masked] {
			if j := slices.IndexFunc(olds, func(old string) bool { return isSame(i, old) }); j >= 0 {
				s.objectNames[i] = olds[j]
				olds = slices.Delete(olds, j, j+1)
			}
		}
	}
	for _, p := range s.patterns {
		if p.object >= 0 {
			p.place = placeOf(s.objectNames[p.object], p.path)
		}
	}
}

// namesLike returns the former objects whose names fit that of one in the survey, the previous render's first.
func (h *history) namesLike(object int) (olds []string) {
	p, obj := h.survey.patterns[spot{object, namePath}], h.survey.base.objects[object]
	candidates := namesOf(h.Previous.Objects, h.Previous.Namespace)
	for _, place := range slices.Sorted(maps.Keys(h.places)) {
		candidates = append(candidates, place.object())
	}
	for _, old := range candidates {
		name, isOfKind := strings.CutPrefix(old, objectName(obj, "", h.Namespace))
		wasGenerated := len(h.places[placeOf(old, namePath)].Slots) > 0 || h.Previous.Ledger == nil && len(name) == len(p.text)
		if isOfKind && wasGenerated && p.cut(name, nil) != nil && !slices.Contains(olds, old) && !slices.Contains(h.survey.objectNames, old) {
			olds = append(olds, old)
		}
	}
	return olds
}

// hasSameLabels compares by the labels in which such objects differ from each other, which a version's label does not.
func (h *history) hasSameLabels(objects []int, olds []string) func(object int, old string) bool {
	const prefix = "metadata.labels."
	now := func(object int, path string) string { return h.survey.base.leavesAt(object)[path].text }
	before := func(old, path string) string { return h.texts[placeOf(old, path)] }
	var telling []string
	for _, object := range objects {
		for path := range h.survey.base.leavesAt(object) {
			if strings.HasPrefix(path, prefix) && h.survey.patterns[spot{object, path}] == nil && (now(object, path) != now(objects[0], path) ||
				slices.ContainsFunc(olds, func(old string) bool { return before(old, path) != "" && before(old, path) != before(olds[0], path) })) {
				telling = append(telling, path)
			}
		}
	}
	return func(object int, old string) bool {
		return !slices.ContainsFunc(telling, func(path string) bool { return now(object, path) != before(old, path) })
	}
}
