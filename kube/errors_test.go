package kube_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// logged returns a context for calls that log one line at a time, and the log.
func logged(ctx context.Context) (context.Context, *strings.Builder) {
	var log strings.Builder
	return logr.NewContext(ctx, funcr.New(func(_, line string) { log.WriteString(line + "\n") }, funcr.Options{Verbosity: 1})), &log
}

func TestAnErrorCarriesItsObjectAndNamesEachPartOnce(t *testing.T) {
	e := fixture.New(t, cp)
	g := component.NewGraph()
	g.Add("set", set(e.Scope(), service(corev1.ServicePort{Port: 70000})))
	err := g.Deploy(t.Context())
	var about *component.ObjectError
	require.ErrorAs(t, err, &about)
	assert.Equal(t, corev1.SchemeGroupVersion.WithKind("Service"), about.Kind)
	assert.Equal(t, client.ObjectKey{Namespace: e.Namespace, Name: "web"}, about.Key)
	assert.Regexp(t, "^set: Service "+e.Namespace+"/web: ", err.Error())
}

func TestTheLogOfAWriteNamesTheKind(t *testing.T) {
	e := fixture.New(t, cp)
	ctx, log := logged(t.Context())
	require.NoError(t, set(e.Scope(), &corev1.ServiceAccount{ObjectMeta: fixture.Meta("", "db")}).Deploy(ctx))
	assert.Contains(t, log.String(), "ServiceAccount "+e.Namespace+"/db")
}

func TestARefusalIsUnderstoodWhateverWordsASecretHolds(t *testing.T) {
	e := fixture.New(t, cp)
	words := &corev1.Secret{ObjectMeta: fixture.Meta("", "words"), StringData: map[string]string{"a": "immutable", "b": "typed patch"}}
	for _, value := range []string{"1", "2"} {
		settings := fixture.ConfigMap("settings", "k", value)
		settings.Immutable = new(true)
		e.Deploy(setWith(e.Scope(), kube.Policy{Replace: true}, words, settings))
	}
	misspelt := parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, dta: {}}")[0]
	assert.True(t, component.IsTerminal(set(e.Scope(), words, misspelt).Deploy(t.Context())))
}

func TestAPanicQuotesNoSecretInItsErrorOrInTheLog(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "login"), StringData: map[string]string{"dsn": marker}})
	mustParse := func(ctx context.Context, s *kube.Scope) error {
		var login corev1.Secret
		if err := s.Get(ctx, client.ObjectKey{Name: "login"}, &login); err != nil {
			return err
		}
		panic(fmt.Sprintf("cannot parse %q", login.Data["dsn"]))
	}
	s, g := e.Scope(), component.NewGraph()
	g.AddLazy("lazy", func(ctx context.Context) (component.Deployer, error) { return nil, mustParse(ctx, s) })
	hook := s.Declare(kube.Definition{Name: "hook", Deploy: func(ctx context.Context, _ *kube.Handle) error { return mustParse(ctx, s) }})
	for _, c := range []component.Deployer{g, hook} {
		ctx, log := logged(t.Context())
		err := c.Deploy(ctx)
		require.ErrorContains(t, err, "panic: cannot parse")
		assert.Contains(t, log.String(), "errors_test.go")
		assertHidden(t, err.Error()+log.String())
	}
}

func TestAPendingHookHoldsNoSlotOfTheGraph(t *testing.T) {
	e := fixture.New(t, cp)
	s, g, waiting := e.Scope(), component.NewGraph(component.WithConcurrency(1)), make(chan struct{}, 100)
	g.Add("consumer", s.Declare(kube.Definition{Name: "consumer", Deploy: func(ctx context.Context, _ *kube.Handle) error {
		if s.Get(ctx, client.ObjectKey{Name: "provided"}, &corev1.ConfigMap{}) == nil {
			return nil
		}
		waiting <- struct{}{}
		return component.Pending("Missing", "waiting for the provider")
	}}))
	gate := g.Add("gate", component.Funcs{WaitFunc: func(context.Context) error { <-waiting; return nil }})
	g.Add("provider", set(s, fixture.ConfigMap("provided")), gate)
	assert.NoError(t, g.Deploy(t.Context()))
}
