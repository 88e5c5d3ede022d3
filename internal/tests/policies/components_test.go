package policies_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/snapshots"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic/drill"
	"github.com/deploykit/deploykit/snapshot"
	"github.com/deploykit/deploykit/statefulset"
	"github.com/deploykit/deploykit/volume"
)

func alwaysHealthy(*unstructured.Unstructured) health.Status {
	return health.Status{State: health.Healthy}
}

// settings has a value for each field of a policy.
var settings = kube.Policy{
	Adopt: kube.AdoptUnowned, AdoptFrom: []string{"earlier"}, Keep: kube.KeepAlways, Shared: true, Replace: true,
	RestartOnConfigChange: true, IfServed: true, CreateOnly: true, CreateOnlyFields: []string{"metadata.labels"}, SkipWait: true,
	TrustAnnotations: true,
	Health:           health.Checks{{Group: "core.gardener.cloud"}: alwaysHealthy, {Group: "extensions.gardener.cloud"}: alwaysHealthy},
}

type subject struct {
	// dir is the package's folder, and name what an error calls the component.
	dir, name         string
	honoured, refused string
	build             func(*kube.Scope, kube.Policy) component.Deployer
}

const (
	usual = "Adopt AdoptFrom Keep Replace RestartOnConfigChange IfServed CreateOnlyFields TrustAnnotations "
	all   = usual + "Shared CreateOnly Health SkipWait"

	honouredByBackups = "Keep Replace RestartOnConfigChange TrustAnnotations"
	refusedByBackups  = "Adopt AdoptFrom Shared IfServed CreateOnly CreateOnlyFields Health SkipWait"
)

func newStatefulSet(s *kube.Scope, p kube.Policy, claims ...corev1.PersistentVolumeClaim) component.Deployer {
	like := fixture.Deployment("", "x").Spec
	return statefulset.New(s, statefulset.Values{Policy: p, StatefulSet: &appsv1.StatefulSet{
		ObjectMeta: fixture.Meta("", "x"), Spec: appsv1.StatefulSetSpec{Selector: like.Selector, Template: like.Template, VolumeClaimTemplates: claims},
	}})
}

var subjects = map[string]subject{
	"resources": {"resources", "resources", all, "", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return resources.New(s, resources.Values{Name: "x", Objects: []client.Object{fixture.ConfigMap("x")}, Policy: p})
	}},
	"helm": {"helm", "chart", all, "", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return helm.New(s, helm.Values{Name: "x", Policy: p, Chart: fstest.MapFS{
			"Chart.yaml":       {Data: []byte("{apiVersion: v2, name: x, version: 1.0.0}")},
			"templates/x.yaml": {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: x}}")},
		}})
	}},
	"rbac": {"rbac", "rbac", all, "", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return rbac.New(s, rbac.Values{Name: "x", Policy: p})
	}},
	"secret": {"secret", "secret", all, "", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return secret.New(s, secret.Values{Name: "x", Generate: []secret.Generator{secret.Password{}}, Policy: p})
	}},
	"volume": {"volume", "volume", all, "", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return volume.New(s, volume.Values{Name: "x", Size: resource.MustParse("1Gi"), Policy: p})
	}},
	"statefulset": {"statefulset", "statefulset", all, "", func(s *kube.Scope, p kube.Policy) component.Deployer { return newStatefulSet(s, p) }},
	"statefulset with claims": {"statefulset", "statefulset", usual + "CreateOnly Health SkipWait", "Shared", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return newStatefulSet(s, p, *fixture.Claim("data"))
	}},
	"cronjob": {"cronjob", "cronjob", usual + "CreateOnly Health SkipWait", "Shared", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return cronjob.New(s, cronjob.Values{Name: "x", Schedule: "@daily", Pod: fixture.Pod("x:1"), Policy: p})
	}},
	"drill": {"sidecar/restic/drill", "cronjob", usual + "CreateOnly Health SkipWait", "Shared", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return drill.New(s, drill.Values{Name: "x", Schedule: "@daily", Source: *fixture.Source(), Size: resource.MustParse("1Gi"), Check: fixture.Pod("x:1"), Policy: p})
	}},
	"job": {"job", "job", usual, "Shared CreateOnly Health SkipWait", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return job.New(s, job.Values{Name: "x", Pod: fixture.Pod("x:1"), Policy: p})
	}},
	"snapshot": {"snapshot", "snapshot", usual + "Shared CreateOnly Health", "SkipWait", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return snapshot.New(s, snapshot.Values{Name: "x", Claim: "data", Policy: p})
	}},
	"ca": {"certificate", "CA", usual + "Health SkipWait", "Shared CreateOnly", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return certificate.NewCA(s, certificate.CAValues{Name: "x", Policy: p})
	}},
	"certificate": {"certificate", "certificate", usual + "Health SkipWait", "Shared CreateOnly", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return certificate.New(s, certificate.Values{Name: "x", CA: certificate.NewCA(s, certificate.CAValues{Name: "ca"}), Policy: p})
	}},
	"app": {"app", "application", usual + "Health SkipWait", "Shared CreateOnly", func(s *kube.Scope, p kube.Policy) component.Deployer {
		return app.New(s, app.Values{
			Name: "test/x", Source: apptest.Source{`{"Name": "test/x", "Version": "1", "Image": "images.test/x"}`},
			Images: apptest.Images{}, Executor: &apptest.Executor{}, KeyAlgorithm: secret.Ed25519, Policy: p,
		})
	}},
	"sidecar": {
		"sidecar", "sidecar", "AdoptFrom Replace RestartOnConfigChange IfServed Health SkipWait TrustAnnotations", "Adopt Keep Shared CreateOnly CreateOnlyFields",
		func(s *kube.Scope, p kube.Policy) component.Deployer {
			return sidecar.New(s, sidecar.Values{
				Target: sidecar.Workload{Kind: "Deployment", Name: "target"}, Policy: p,
				Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "x", Image: "x:1"}}},
			})
		},
	},
	"core entry": {"backupentry", "BackupEntry", honouredByBackups, refusedByBackups, func(s *kube.Scope, p kube.Policy) component.Deployer {
		return backupentry.NewCore(s, backupentry.CoreValues{Name: "x", BucketName: "x", SeedName: "x", Policy: p})
	}},
	"extension entry": {"backupentry", "BackupEntry", honouredByBackups, refusedByBackups, func(s *kube.Scope, p kube.Policy) component.Deployer {
		return backupentry.NewExtension(s, backupentry.ExtensionValues{Name: "x", Type: "s3", BucketName: "x", SecretRef: corev1.SecretReference{Name: "x"}, Policy: p})
	}},
	"core bucket": {"backupentry", "BackupBucket", honouredByBackups, refusedByBackups, func(s *kube.Scope, p kube.Policy) component.Deployer {
		return backupentry.NewCoreBucket(s, backupentry.CoreBucketValues{
			Name: "x", Type: "s3", Region: "eu", SeedName: "x", CredentialsRef: corev1.ObjectReference{Name: "x"}, Policy: p,
		})
	}},
	"extension bucket": {"backupentry", "BackupBucket", honouredByBackups, refusedByBackups, func(s *kube.Scope, p kube.Policy) component.Deployer {
		return backupentry.NewExtensionBucket(s, backupentry.ExtensionBucketValues{Name: "x", Type: "s3", Region: "eu", SecretRef: corev1.SecretReference{Name: "x"}, Policy: p})
	}},
}

// newClient returns a fake cluster with a workload for a sidecar.
func newClient(t *testing.T) client.Client {
	t.Helper()
	scheme := runtime.NewScheme()
	require.NoError(t, errors.Join(clientgoscheme.AddToScheme(scheme), backupentrytest.AddToScheme(scheme)))
	scheme.AddKnownTypeWithName(snapshots.Kind, &unstructured.Unstructured{})
	return clientfake.NewClientBuilder().WithScheme(scheme).WithObjects(fixture.Deployment("test", "target")).Build()
}

// deploy counts a wait as success.
func (s subject) deploy(t *testing.T, c client.Client, p kube.Policy) error {
	t.Helper()
	err := s.build(fake.NewCluster(t, c).Scope("test", "owner"), p).Deploy(component.NonBlocking(t.Context()))
	if _, waits := errors.AsType[*component.PendingError](err); waits {
		return nil
	}
	return err
}

func (s subject) assertRefuses(t *testing.T, field string, p kube.Policy) {
	t.Helper()
	c := newClient(t)
	err := s.deploy(t, c, p)
	require.ErrorContains(t, err, "Policy."+field+":")
	assert.ErrorContains(t, err, s.name+" cannot honour")
	assert.True(t, component.IsTerminal(err))
	var records corev1.ConfigMapList
	require.NoError(t, c.List(t.Context(), &records))
	assert.Empty(t, records.Items, "the record is the first write")
}

func TestEachFieldIsHonouredOrRefused(t *testing.T) {
	t.Parallel()
	for field, value := range reflect.ValueOf(settings).Fields() {
		require.False(t, value.IsZero(), "settings lacks Policy.%s", field.Name)
		var p kube.Policy
		reflect.ValueOf(&p).Elem().FieldByName(field.Name).Set(value)
		for name, s := range subjects {
			t.Run(name+"/"+field.Name, func(t *testing.T) {
				isHonoured, isRefused := slices.Contains(strings.Fields(s.honoured), field.Name), slices.Contains(strings.Fields(s.refused), field.Name)
				require.NotEqual(t, isHonoured, isRefused, "the table must list the field as either honoured or refused")
				if isRefused {
					s.assertRefuses(t, field.Name, p)
				} else {
					assert.NoError(t, s.deploy(t, newClient(t), p))
				}
			})
		}
	}
}

func TestSomeFieldsAreHonouredOnlyWithSomeValues(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		subject string
		policy  kube.Policy
		// refused is empty if the policy is accepted.
		refused string
	}{
		"additions go anyway":              {"sidecar", kube.Policy{Keep: kube.KeepNever}, ""},
		"AdoptFrom implies AdoptUnowned":   {"sidecar", kube.Policy{Adopt: kube.AdoptUnowned, AdoptFrom: []string{"earlier"}}, ""},
		"no field of a workload is forced": {"sidecar", kube.Policy{Adopt: kube.AdoptAlways, AdoptFrom: []string{"earlier"}}, "Adopt"},
		"an empty list is unset":           {"sidecar", kube.Policy{CreateOnlyFields: []string{}}, ""},
		"an entry is always adopted":       {"core entry", kube.Policy{Adopt: kube.AdoptAlways}, ""},
		"a rule for another kind":          {"core entry", kube.Policy{Health: health.Checks{{Group: "apps"}: alwaysHealthy}}, ""},
		"a CA could not rotate":            {"ca", kube.Policy{CreateOnlyFields: []string{"data"}}, "CreateOnlyFields"},
		"a certificate would expire":       {"certificate", kube.Policy{CreateOnlyFields: []string{`stringData["tls.crt"]`}}, "CreateOnlyFields"},
		"any change would replace the run": {"job", kube.Policy{Replace: true, CreateOnlyFields: []string{"spec.template"}}, "CreateOnlyFields"},
	} {
		t.Run(name, func(t *testing.T) {
			if s := subjects[c.subject]; c.refused == "" {
				assert.NoError(t, s.deploy(t, newClient(t), c.policy))
			} else {
				s.assertRefuses(t, c.refused, c.policy)
			}
		})
	}
}

func TestTheTableHasEveryPackageThatTakesAPolicy(t *testing.T) {
	t.Parallel()
	const root = "../../.."
	takesPolicy, listed := regexp.MustCompile(`(?m)^\tPolicy +kube\.Policy$`), map[string]bool{}
	for _, s := range subjects {
		listed[s.dir] = true
	}
	found := map[string]bool{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "examples", "internal", "test"}, path):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := os.ReadFile(filepath.Join(root, path))
		if takesPolicy.Match(source) {
			found[filepath.Dir(path)] = true
		}
		return err
	}))
	assert.Equal(t, found, listed)
}
