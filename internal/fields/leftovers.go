package fields

import (
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Leftovers returns the fields of a built-in kind that the server has derived from a value which desired
// changes or drops. Nobody owns them, so apply leaves them, and they would keep the old value in effect.
// Owned are the applier's fields, and anyone's those of all managers.
func Leftovers(live, desired Map, owned, anyones *fieldpath.Set) *fieldpath.Set {
	found := fieldpath.NewSet()
	add := func(path fieldpath.Path, name string) {
		if path = append(path.Copy(), Field(name)); !anyones.Has(path) {
			found.Insert(path)
		}
	}
	visitPodSpecs(nil, live, desired, func(path fieldpath.Path, live, desired Map) {
		// The server fills each of these from the other.
		for field, twin := range map[string]string{"serviceAccountName": "serviceAccount", "serviceAccount": "serviceAccountName"} {
			wanted := owned.Has(append(path.Copy(), Field(field))) || !isZero(desired[field])
			if wanted && live[twin] != nil && desired[twin] == nil && desired[field] != live[twin] && (field == "serviceAccount" || isZero(desired[field])) {
				add(path, twin)
			}
		}
		for _, list := range []string{"containers", "initContainers"} {
			items, _ := desired[list].([]any)
			liveItems, _ := live[list].([]any)
			for i, item := range items {
				wanted, _ := item.(Map)
				current, _ := counterpart(list, liveItems, items, i).(Map)
				// An image that desired leaves out is someone else's, and stays.
				if current != nil && wanted["image"] != nil && wanted["imagePullPolicy"] == nil && pullsAlways(wanted["image"]) != pullsAlways(current["image"]) {
					add(append(path.Copy(), Field(list), Element(KeyOf(list, item))), "imagePullPolicy")
				}
			}
		}
	})
	return found
}

// visitPodSpecs finds the pod spec in the template of a workload, Job or CronJob.
func visitPodSpecs(path fieldpath.Path, live, desired Map, visit func(path fieldpath.Path, live, desired Map)) {
	for _, name := range []string{"spec", "jobTemplate", "template"} {
		liveChild, _ := live[name].(Map)
		child, _ := desired[name].(Map)
		if childPath := append(path.Copy(), Field(name)); len(path) > 0 && child["containers"] != nil {
			visit(childPath, liveChild, child)
		} else if child != nil && liveChild != nil {
			visitPodSpecs(childPath, liveChild, child, visit)
		}
	}
}

// pullsAlways reports whether the default pull policy of an image is Always.
func pullsAlways(image any) bool {
	text, _ := image.(string)
	name, _, pinned := strings.Cut(text, "@")
	_, tag, tagged := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	return tag == "latest" || !tagged && !pinned
}
