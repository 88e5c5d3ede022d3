package health

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// countedStates begin or end the name of a count of the parts that work, as in readyMembers or nodesAvailable.
	countedStates = wordSet(`available healthy ready updated`)
	// totalWords are in the name of a count of all parts, as in desiredMembers or nodeCount.
	totalWords = wordSet(`count desired expected num number total`)
	// anyParts name the total for a count that does not say what it counts.
	anyParts = wordSet(`instance member node replica size`)
	fraction = regexp.MustCompile(`^(\d+) ?/ ?(\d+)$`)
)

// readCounts compares each count of working parts with the number that is wanted.
func (g *guesses) readCounts(r report) {
	for _, name := range slices.Sorted(maps.Keys(r.fields)) {
		words := phraseOf(name)
		parts := slices.DeleteFunc(slices.Clone(words), countedStates.Has)
		noun := nounOf(parts)
		// Beside Ready, a count of anything but the object's own members is a detail.
		if len(parts) == len(words) || g.saysReady && noun != "" && !anyParts.Has(noun) {
			continue
		}
		have, wanted := r.number(name), max(total(g.obj.at("spec"), noun), total(r.fields, noun))
		if match := fraction.FindStringSubmatch(r.text(name)); match != nil {
			have, _ = strconv.ParseInt(match[1], 10, 64) // Out of range is the largest number.
			wanted, _ = strconv.ParseInt(match[2], 10, 64)
		} else if !r.isNumber(name) || slices.Contains(words, "available") && !anyParts.Has(noun) {
			continue // Such as availableAddresses, which is spare capacity.
		}
		if have < wanted {
			g.add(Progressing, "ReplicasNotReady", fmt.Sprintf("%s.%s is %d of %d", r.path, name, have, wanted))
		}
	}
}

// nounOf returns what a field counts, in the singular, or "" if its name does not say.
func nounOf(name phrase) string {
	return strings.TrimSuffix(strings.Join(slices.DeleteFunc(slices.Clone(name), totalWords.Has), " "), "s")
}

// total returns the largest number of such parts that a spec or a status states.
func total(f fields, noun string) (largest int64) {
	for name := range f {
		if !f.isNumber(name) {
			continue
		}
		if counted := nounOf(phraseOf(name)); counted == noun || noun == "" && anyParts.Has(counted) || counted == "size" && anyParts.Has(noun) {
			largest = max(largest, f.number(name))
		}
	}
	return largest
}
