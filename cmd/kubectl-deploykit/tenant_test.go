package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func TestAdviceKeepsNamesAsText(t *testing.T) {
	for want, r := range map[string]reference{
		`deployment.apps/web -n shop`:    {"apps", "Deployment", "shop", "web"},
		`'secret/a; b' -n '$(c)'`:        {"", "Secret", "$(c)", "a; b"},
		`'secret/a?; b ?c?d??'`:          {"", "Secret", "", "a'; b \\c\nd\x1b’"},
		`'server=https://example.com/a'`: {"", "--server=https:/", "", "example.com/a"},
	} {
		assert.Equal(t, want, r.asArgument())
	}
}

func (term *terminal) editRecord(old, replacement string) {
	fixture.Edit(term.Env, term.Records()[0].Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) {
		c.Data["record.json"] = strings.Replace(c.Data["record.json"], old, replacement, 1)
	})
}

func TestStatusTellsNothingOfAnotherNamespace(t *testing.T) {
	term, other := newTerminal(t, fixture.New(t, cp)), fixture.NewSerial(t, cp)
	term.deployFor("shop", fixture.ConfigMap("settings"))
	for _, removal := range []string{"delete", "withdraw"} {
		term.editRecord(`"objects":[`, fmt.Sprintf(`"objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":%q,"name":%q,"removal":%[2]q},`, other.Namespace, removal))
	}
	before := term.run("status", exitNotReady)
	for _, name := range []string{"delete", "withdraw"} {
		cp.Script(other.Namespace, name, deploytest.Behavior{ExitCode: 1, Message: "private"})
		other.Create(fixture.Deployment("", name))
	}
	assert.Contains(t, before, other.Namespace+"/withdraw")
	assert.Equal(t, before, term.run("status", exitNotReady))
}

func TestACopyOfARecordDoesNotSpeakForItsScope(t *testing.T) {
	term, other := newTerminal(t, fixture.New(t, cp)), newTerminal(t, fixture.NewSerial(t, cp))
	other.deployFor("gone", fixture.ConfigMap("settings"))
	r := other.Records()[0]
	term.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: r.Name, Labels: r.Labels, Annotations: r.Annotations}, Data: r.Data})

	assert.Contains(t, term.run("status", 0), "No records found")
	assert.Contains(t, term.run("leftovers --destroy --yes", 0), "Nothing to delete")
}

func TestPauseSetsNoAnnotationWithAnotherMeaning(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	newShop(term.Env)
	term.deployFor("shop", fixture.ConfigMap("settings"))
	term.editRecord(`"components":[`, `"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/paused-annotation":"deploykit.io/abandon-external"}},`)
	term.run("pause owner/shop", 0)
	assert.Equal(t, map[string]string{"deploykit.io/paused": "true"}, fixture.Get(term.Env, "shop", &fixture.Owner{}).Annotations)
}

func TestMigrateOverwritesNoStateOfAnotherOwner(t *testing.T) {
	source, destination := newTerminal(t, fixture.New(t, cp)), fixture.NewSerial(t, cp)
	startOperator(t, source.Env)
	newShop(source.Env)
	source.awaitStatus("Deployment web  Healthy", 0)
	theirs := &corev1.Secret{ObjectMeta: fixture.Meta("", "shop-owner-state"), Type: stateType, Data: map[string][]byte{stateKey: []byte("theirs")}}
	destination.Create(theirs)
	assert.Contains(t, source.run("migrate owner/shop --to test --to-namespace "+destination.Namespace, exitFailed), "no state of this owner")
	assert.Equal(t, theirs.Data, fixture.Get(destination, theirs.Name, &corev1.Secret{}).Data)
}
