package operatortest_test

import (
	"context"
	"os"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	opts := fixture.WithOwners()
	opts.ControllerManager = true
	os.Exit(deploytest.Main(m, &cp, opts))
}

type (
	owner   = fixture.Owner
	subject = operatortest.Subject[*owner]
	builder = func(context.Context, *kube.Scope, *owner) (*component.Graph, error)
)

func optionsFor(build builder) func() reconciler.Options[*owner] {
	return func() reconciler.Options[*owner] {
		return reconciler.Options[*owner]{For: &owner{}, Build: build, Conditions: func(o *owner) *[]metav1.Condition { return &o.Status.Conditions }}
	}
}

// versions returns a spec for each value of one field.
func versions(field string, values ...string) (specs []*owner) {
	for _, value := range values {
		specs = append(specs, &owner{Spec: map[string]string{field: value}})
	}
	return specs
}

func deployment(name, image string) *appsv1.Deployment {
	d := fixture.Deployment("", name)
	d.Spec.Template.Spec.Containers[0].Image = image
	return d
}

func objects(s *kube.Scope, name string, policy kube.Policy, all ...client.Object) component.Deployer {
	return resources.New(s, resources.Values{Name: name, Objects: all, Policy: policy})
}

func password(s *kube.Scope) *secret.Secret {
	return secret.New(s, secret.Values{Name: s.Name("login"), Generate: []secret.Generator{secret.Password{}}})
}

// website is the tutorial's graph, with a Service for which the server allocates more.
func website(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
	web := deployment(s.Name("web"), o.Spec["image"])
	web.Spec.Template.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: s.Name("login")}}}}
	service := &corev1.Service{ObjectMeta: fixture.Meta("", web.Name), Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}}}
	g := component.NewGraph()
	g.Add("web", objects(s, "web", kube.Policy{RestartOnConfigChange: true}, web, service), g.Add("password", password(s)))
	return g, nil
}
