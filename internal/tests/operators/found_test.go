package operators_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// described returns an operator from settings as a failure prints them. A later spec names only what it changes.
func described(code string, specs ...string) *operator {
	parse := func(text string) map[string]string {
		settings := map[string]string{}
		for word := range strings.FieldsSeq(text) {
			name, value, _ := strings.Cut(word, "=")
			settings[name] = value
		}
		return settings
	}
	op := &operator{code: parse("controllers=1 " + code), buckets: sets.New[string]()}
	for i := range specs {
		op.specs = append(op.specs, &owner{Spec: parse(strings.Join(specs[:i+1], " ") + " revision=" + three[i])})
	}
	op.features = slices.DeleteFunc(slices.Clone(features), func(f feature) bool { return op.specs[0].Spec[f.name+".state"] == "" })
	return op
}

// The seeds change with the generator, so what an operator has found stands here in full.
func TestWhatRandomOperatorsHaveFound(t *testing.T) {
	startStandIns(t)
	for name, c := range map[string]struct {
		op       *operator
		sequence string
	}{
		"a restart into a stale view neither goes back to an earlier spec nor revives a deleted owner": {
			described("", "parts.state=on parts.x=p parts.value=1", "parts.x= parts.y=p"), "apply:0 apply:1/stale:4 delete/stale:4",
		},
		"what a foreground deletion has taken does not come back": {
			described("", "parts.state=on parts.x=p parts.value=1"), "apply:0 delete-foreground/unseen apply:0 delete-foreground/unseen",
		},
		"a backup entry that is switched off stays, although its target has nothing else": {
			described("backups.kind=extension backups.target=tenant", "backups.state=on backups.token=1", "backups.state=off"), "apply:0 apply:1",
		},
		"a backup entry becomes ready although the operator's clock is ahead": {
			described("backups.kind=core", "backups.state=on backups.token=1", "backups.token=2"), "apply:0 hours:1 apply:1",
		},
		"a deletion does not wait for a backup entry that has just left the graph": {
			described("backups.kind=extension", "backups.state=on backups.token=1", "backups.state=absent"), "apply:0 apply:1/down delete",
		},
		"a good spec mends a Job whose image cannot be pulled": {
			described("", "tasks.state=on tasks.image=1 tasks.schedule=@yearly", "tasks.image=2", "tasks.image=3"), "break:0 apply:1 break:2 apply:1 break:0 apply:2 delete",
		},
		"a renamed sidecar takes over from one whose image a webhook has rewritten": {
			described("", "agent.state=on agent.image=1 agent.component=a", "agent.component=b"), "webhook apply:0 apply:1/crash-after:1- apply:0 delete",
		},
		"a sidecar and a shared object change while they move to another identity": {
			described("", "agent.state=on agent.image=1 agent.component=a shared.state=on shared.value=1 shared.component=a",
				"agent.target=account agent.image=2 shared.target=account shared.value=2"), "apply:0 apply:1",
		},
		"an application does not migrate with a version that its destination would refuse": {
			described("", "wiki.state=on wiki.version=1 wiki.value=1", "wiki.version=2"), "apply:0 apply:1/down migrate",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			subject := c.op.subject()
			subject.Sequence = c.sequence
			operatortest.Run(t, cp, subject)
		})
	}
}

// A random operator has few features, and meets few steps. This one has all of both.
func TestAllFeaturesAtOnce(t *testing.T) {
	fixture.SkipIfShort(t)
	startStandIns(t)
	const code = `approval=true web.restartsOnConfig=true store.members=true store.tls=true store.carried=true tasks.drill=true chart.hooks=true chart.claim=true agent.restic=true
		disk.snapshots=true disk.carried=true disk.clone=true disk.used=true backups.kind=core wiki.carried=true passwords.byAge=true`
	first := `web.image=1 web.replicas=1 web.value=1 web.configName=a web.selector=a
		store.image=1 store.replicas=2 store.size=1 store.rotation=a store.host=a tasks.image=1 tasks.schedule=@yearly chart.image=1 chart.extra=true
		agent.image=1 agent.component=a disk.size=1 disk.run=1 parts.x=p parts.y=q parts.value=1 shared.value=1 shared.component=a
		database.version=1 database.instance=a optional.uses=true optional.image=1 backups.token=1 wiki.version=1 wiki.value=1 passwords.image=1 passwords.rotation=a`
	for _, f := range features {
		first += " " + f.name + ".state=on " + f.name + ".target=" + *target
	}
	const second = `web.image=2 web.value=2 web.configName=b store.image=2 store.size=2 tasks.image=2 chart.image=2 chart.extra= agent.image=2 agent.component=b
		disk.size=2 disk.run=2 parts.x=q shared.value=2 database.instance=b optional.uses= optional.image=2 backups.token=2 wiki.version=2 passwords.rotation=b`
	const third = "web.image=3 web.selector=b store.image=3 store.rotation=b tasks.image=3 chart.image=3 agent.image=3 wiki.version=3 parts.state=absent"
	for _, sequence := range []string{
		"break:0 apply:1 break:2 apply:2 delete",
		"apply:0 apply:1/error:1- break:2 delete-foreground apply:2 delete/lost-reply:1-",
		"apply:0/halfway:30 apply:1/halfway:20 rebuild:0 migrate-edited hours:1680 pause:2 forge-record call-off delete",
	} {
		t.Run(sequence, func(t *testing.T) {
			t.Parallel()
			subject := described(code, first, second, third).subject()
			subject.Sequence = sequence
			operatortest.Run(t, cp, subject)
		})
	}
}
