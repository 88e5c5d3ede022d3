package health

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// maxPhraseWords is the length from which a value is prose, in which a single word proves nothing.
const maxPhraseWords = 12

func wordSet(words string) sets.Set[string] { return sets.New(strings.Fields(words)...) }

var (
	wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	acronymEnd  = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)

	negations = wordSet(`no non not without`)
	// badWords say that something is wrong.
	badWords = wordSet(`abnormal aborted backoff bad blocked broken canceled cancelled cannot conflict conflicted corrupt
		corrupted crash crashed crashing critical dead degraded denied disconnected down err error errored errors exceeded
		evicted exception expired fail failed failing failure failures fatal fault faulted faulty forbidden inaccessible incompatible
		inconclusive inoperable insufficient invalid killed lost mismatch misconfiguration misconfigured missing offline orphan orphaned problem red refused
		rejected stalled stuck timedout timeout unable unauthorized unavailable unhealthy unreachable unrecoverable
		unresolved unschedulable unsuccessful unsupported`)
	// busyWords say that work is unfinished, as does any word in -ing that is not among steadyWords.
	busyWords = wordSet(`incomplete init initial inprogress new notready outdated partial partially progress queued requested
		submitted uninitialized unknown unready wait yellow`)
	steadyWords = wordSet(`accepting alerting binding existing following forwarding leading listening logging mapping
		mirroring monitoring networking nothing operating passing peering polling replicating routing running serving
		streaming string tracing warning watching working`)
	// goalWords end the name of something that should be true.
	goalWords = wordSet(`accepted admitted applied approved available bound complete completed compliant configured connected
		created date deployed established exists found health healthy initialized installed ok online programmed provisioned
		reachable ready reconciled registered resolved running satisfied scheduled stable succeeded success successful
		sync synced synchronized valid validated verified`)
	// workingWords end a phase in which an object does its job, as do goalWords and steadyWords.
	workingWords = wordSet(`activated active alive attached current done enabled finished good green idle issued known live normal
		okay operational passed published started steady up`)
	// earlyWords are those of the goalWords and steadyWords that name a phase on the way.
	earlyWords = wordSet(`binding scheduled`)
	// vitalWords name the goals that count even beside a Ready condition that is True.
	vitalWords = wordSet(`accepted applied available healthy programmed reconciled synced valid`)
	// rolloutWords name the work that counts even beside a Ready condition that is True.
	rolloutWords = wordSet(`creating deploying pending progressing provisioning restarting updating upgrading`)
	// optionalWords say, after a negation, that there is nothing to do.
	optionalWords = wordSet(`applicable enabled managed needed paused required suspended used`)
	// runWords end the name of a kind that runs to completion.
	runWords = wordSet(`backup build experiment job migration restore run task test workflow`)
)

// phrase is the words of a name or value, in lower case: NotReady, NOT_READY and "not ready" are the same phrase.
type phrase []string

func phraseOf(text string) phrase {
	words := wordPattern.FindAllString(acronymEnd.ReplaceAllString(text, "$1 $2"), maxPhraseWords+1)
	if len(words) > maxPhraseWords {
		return nil
	}
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func (p phrase) last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1]
}

func (p phrase) has(words sets.Set[string]) bool { return slices.ContainsFunc(p, words.Has) }

// negates reports whether a negation comes before the word at i.
func (p phrase) negates(i int) bool { return p[:i].has(negations) }

// reachesGoal holds for a phrase such as ProvisioningSucceeded, whose last word overrules the others.
func (p phrase) reachesGoal() bool {
	return len(p) <= 3 && goalWords.Has(p.last()) && !p.has(negations)
}

// state is Degraded or Progressing if the phrase plainly says so, and otherwise Healthy.
func (p phrase) state() State {
	state := Healthy
	for i, word := range p {
		switch {
		case p.negates(i):
			if goalWords.Has(word) || p[i-1] == "not" && !badWords.Has(word) && !isBusy(word) && !optionalWords.Has(word) {
				state = Progressing
			}
		case badWords.Has(word):
			return Degraded
		case isBusy(word) && !p.reachesGoal():
			state = Progressing
		}
	}
	return state
}

// isEvidence holds for a phase that is known to mean health, such as Running, HEALTH_OK or NoErrors.
func (p phrase) isEvidence() bool {
	if len(p) > 1 && summaryFields.Has(p.last()) && !goalWords.Has(p.last()) {
		p = p[:len(p)-1] // As in "in healthy state".
	}
	last := p.last()
	if p.has(negations) {
		return badWords.Has(last) || warningWords.Has(last) || optionalWords.Has(last)
	}
	return workingWords.Has(last) || (steadyWords.Has(last) || goalWords.Has(last)) && !earlyWords.Has(last)
}

func isBusy(word string) bool {
	return busyWords.Has(word) || strings.HasSuffix(word, "ing") && !steadyWords.Has(word)
}

// isAtWork holds for a reason such as Pending or UnpackingPackage.
func (p phrase) isAtWork() bool { return p.state() != Degraded && slices.ContainsFunc(p, isBusy) }
