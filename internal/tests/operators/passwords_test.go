package operators_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

var passwords = feature{
	name: "passwords", add: addPasswords, code: choices{"byAge": onceIn2, "slow": onceIn2},
	spec: choices{"image": two, "rotation": {"a", "b", "c"}},
}

// activations has, for each new password, the pods that may have started with the one before it.
var activations sync.Map

// addPasswords has a rotating password beside a key that stays. Its hooks are careless with the values.
func addPasswords(p *part) {
	name, namespace := p.name("login"), p.owner.Namespace+places[p.get("target")].suffix
	rotation := &secret.Rotation{Keys: []string{"password"}, RotationKey: p.get("rotation")}
	if p.is("byAge") {
		rotation.MaxAge = 30 * 24 * time.Hour
	}
	rotation.Activate = func(ctx context.Context, c secret.Change) error {
		logr.FromContextOrDiscard(ctx).Info("Activating", "change", c)
		pods, err := podsThatMount(ctx, namespace, name)
		if err != nil {
			return err
		}
		if _, isRepeated := activations.Swap(string(c.New["password"]), pods); !isRepeated && p.is("slow") {
			return fmt.Errorf("the server does not take %s yet", c)
		}
		return nil
	}
	rotation.Retire = func(ctx context.Context, c secret.Change) error {
		pods, err := podsThatMount(ctx, namespace, name)
		if earlier, isActive := activations.Load(string(c.New["password"])); !isActive || pods.Intersection(earlier.(sets.Set[types.UID])).Len() > 0 {
			// The tester reports this as something that a fresh install does not make.
			p.op.withBuckets(func(b sets.Set[string]) { b.Insert("a consumer whose password is not accepted") })
		}
		return err
	}
	login := p.add("login", func() component.Deployer {
		return secret.New(p.scope, secret.Values{Name: name, Generate: []secret.Generator{secret.Password{}, secret.Password{Key: "encryption"}}, Rotation: rotation})
	})
	pod, selector := p.pod()
	mount(&pod, name)
	server := &appsv1.Deployment{ObjectMeta: fixture.Meta("", p.name("")), Spec: appsv1.DeploymentSpec{Selector: selector, Template: pod}}
	p.addObjects("server", kube.Policy{RestartOnConfigChange: true}, []client.Object{server}, login)
}

// podsThatMount asks the API server, and so shares nothing with the component's search for consumers.
func podsThatMount(ctx context.Context, namespace, secretName string) (sets.Set[types.UID], error) {
	var pods corev1.PodList
	err := cp.Client().List(ctx, &pods, client.InNamespace(namespace))
	found := sets.New[types.UID]()
	for _, pod := range pods.Items {
		mounts := slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Secret != nil && v.Secret.SecretName == secretName })
		if mounts && pod.Status.Phase == corev1.PodRunning {
			found.Insert(pod.UID)
		}
	}
	return found, err
}
