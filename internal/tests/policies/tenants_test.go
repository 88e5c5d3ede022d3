package policies_test

import (
	"errors"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/snapshot"
	"github.com/deploykit/deploykit/statefulset"
	"github.com/deploykit/deploykit/volume"
)

func TestNoComponentLetsAPatchWidenRightsUnlessAllowed(t *testing.T) {
	t.Parallel()
	const (
		hostPath     = "spec: {template: {spec: {volumes: [{name: node, hostPath: {path: /}}]}}}"
		readsASecret = "spec: {template: {spec: {volumes: [{name: theirs, secret: {secretName: theirs}}]}}}"
	)
	type builder = func(*kube.Scope, []patch.Patch) component.Deployer
	deploymentIn := func(namespace string) builder {
		return func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return resources.New(s, resources.Values{Name: "x", Objects: []client.Object{fixture.Deployment(namespace, "x")}, Patches: p})
		}
	}
	for name, c := range map[string]struct {
		text  string
		build builder
	}{
		"resources":           {hostPath, deploymentIn("")},
		"resources elsewhere": {readsASecret, deploymentIn("other")},
		"helm": {"spec: {hostPID: true}", func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return helm.New(s, helm.Values{Name: "x", Patches: p, Chart: fstest.MapFS{
				"Chart.yaml":       {Data: []byte("{apiVersion: v2, name: x, version: 1.0.0}")},
				"templates/x.yaml": {Data: []byte("{apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: x, image: x}]}}")},
			}})
		}},
		"statefulset": {hostPath, func(s *kube.Scope, p []patch.Patch) component.Deployer {
			like := fixture.Deployment("", "x")
			return statefulset.New(s, statefulset.Values{Patches: p, StatefulSet: &appsv1.StatefulSet{
				ObjectMeta: like.ObjectMeta, Spec: appsv1.StatefulSetSpec{Selector: like.Spec.Selector, Template: like.Spec.Template},
			}})
		}},
		"job": {hostPath, func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return job.New(s, job.Values{Name: "x", Pod: fixture.Pod("x:1"), Patches: p})
		}},
		"cronjob": {"spec: {jobTemplate: {" + hostPath + "}}", func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return cronjob.New(s, cronjob.Values{Name: "x", Schedule: "@daily", Pod: fixture.Pod("x:1"), Patches: p})
		}},
		"sidecar": {hostPath, func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return sidecar.New(s, sidecar.Values{Target: sidecar.Workload{Kind: "Deployment", Name: "target"}, Ensurer: sidecar.Additions{}, Patches: p})
		}},
		"app": {"{kind: Deployment, " + hostPath + "}", func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return app.New(s, app.Values{
				Name: "test/x", Source: apptest.Source{`{"Name": "test/x", "Version": "1", "Image": "images.test/x"}`},
				Images: apptest.Images{}, Executor: &apptest.Executor{}, KeyAlgorithm: secret.Ed25519, Patches: p,
			})
		}},
		"rbac": {"{kind: RoleBinding, subjects: [{kind: User, name: tenant}]}", func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return rbac.New(s, rbac.Values{Name: "x", Rules: []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}, Patches: p})
		}},
		"volume": {"spec: {volumeName: theirs}", func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return volume.New(s, volume.Values{Name: "x", Size: resource.MustParse("1Gi"), Patches: p})
		}},
		"snapshot": {"spec: {source: {persistentVolumeClaimName: theirs}}", func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return snapshot.New(s, snapshot.Values{Name: "x", Claim: "data", Patches: p})
		}},
		"secret": {"type: " + string(corev1.SecretTypeServiceAccountToken), func(s *kube.Scope, p []patch.Patch) component.Deployer {
			return secret.New(s, secret.Values{Name: "x", Generate: []secret.Generator{secret.Password{}}, Patches: p})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			deploy := func(patches ...patch.Patch) error {
				return c.build(fake.NewCluster(t, newClient(t)).Scope("test", "owner"), patches).Deploy(component.NonBlocking(t.Context()))
			}
			err := deploy(patch.Patch{Patch: c.text})
			require.ErrorContains(t, err, "patch.AllowWiderRights")
			assert.True(t, component.IsTerminal(err))

			err = deploy(patch.AllowWiderRights(patch.Patch{Patch: c.text})...)
			if _, waits := errors.AsType[*component.PendingError](err); !waits {
				assert.NoError(t, err)
			}
		})
	}
}
