package main

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestStatusShowsAFailedScheduleOfAReadyOwner(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	startControllers(t, term.Env, options{Build: func(_ context.Context, s *kube.Scope, _ *fixture.Owner) (*component.Graph, error) {
		g := component.NewGraph()
		g.Add("nightly", cronjob.New(s, cronjob.Values{Name: "backup", Schedule: "@yearly", Pod: fixture.Pod("backup:1")}))
		return g, nil
	}})
	term.Create(&fixture.Owner{ObjectMeta: fixture.Meta("", "shop")})
	term.awaitStatus("all nodes are ready", 0)

	cp.ScriptImage(term.Namespace, "backup:1", deploytest.Behavior{ExitCode: 12, Message: "wrong password"})
	term.EndRun("backup", time.Now().Add(-time.Minute))
	out := term.awaitStatus("LastRunFailed: the run of", 3)
	assert.Contains(t, out, "wrong password")
	assert.Contains(t, out, "kubectl create job")
}
