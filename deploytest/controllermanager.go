package deploytest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const controllerManagerProgram = "kube-controller-manager"

// realControllers leaves out the controllers that need a node's heartbeat, a network or metrics.
var realControllers = []string{
	"clusterrole-aggregation-controller",
	"cronjob-controller",
	"daemonset-controller",
	"deployment-controller",
	"disruption-controller",
	"ephemeral-volume-controller",
	"garbage-collector-controller",
	"job-controller",
	"namespace-controller",
	"persistentvolume-binder-controller",
	"persistentvolume-protection-controller",
	"persistentvolumeclaim-protection-controller",
	"replicaset-controller",
	"replicationcontroller-controller",
	"resourcequota-controller",
	"serviceaccount-controller",
	"statefulset-controller",
	"ttl-after-finished-controller",
}

// controllerManager runs kube-controller-manager. It can be started again after it was stopped.
type controllerManager struct {
	path string
	// kill ends the process, and exited is closed once the process has ended. Both are nil before the first start.
	kill   context.CancelFunc
	exited chan struct{}
}

func findControllerManager() (*controllerManager, error) {
	path, err := exec.LookPath(assetPath(controllerManagerProgram))
	if err != nil {
		return nil, fmt.Errorf("the option ControllerManager needs %s beside kube-apiserver, in the same version. setup-envtest does not provide it: "+
			"take both from conda-forge's package kubernetes-server, or from the server binaries of a Kubernetes release: %w", controllerManagerProgram, err)
	}
	return &controllerManager{path: path}, nil
}

// start returns once the controllers are at work. Call stop even if it fails.
func (m *controllerManager) start(ctx context.Context, env *envtest.Environment, cfg *rest.Config, c client.Client) error {
	// The garbage collector reads discovery when it starts, and then only every 30 seconds.
	if err := retryUntilNil(ctx, func(ctx context.Context) error { return checkDiscovered(ctx, cfg, c) }); err != nil {
		return err
	}
	kubeconfig := filepath.Join(env.ControlPlane.GetAPIServer().CertDir, "controller-manager.kubeconfig")
	if err := os.WriteFile(kubeconfig, env.KubeConfig, 0o600); err != nil {
		return err
	}

	running, kill := context.WithCancel(context.WithoutCancel(ctx))
	cmd := exec.CommandContext(running, m.path,
		"--kubeconfig="+kubeconfig,
		"--controllers="+strings.Join(realControllers, ","),
		// The process listens on no port.
		"--secure-port=0",
		"--leader-elect=false",
		// The default of 20 requests a second would hold up parallel tests.
		"--kube-api-qps=1000", "--kube-api-burst=1000",
		// The binder retries a conflict only at its next resync.
		"--pvclaimbinder-sync-period=1s",
	)
	output := &tailWriter{}
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Start(); err != nil {
		kill()
		return err
	}
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	exited := make(chan struct{})
	m.kill, m.exited = kill, exited
	go func() {
		defer close(exited)
		_ = cmd.Wait() // The process's state is reported below.
		abort()
	}()

	if err := awaitGarbageCollector(ctx, c); err != nil {
		m.stop()
		return fmt.Errorf("%w; the process ended (%s), and its last output was:\n%s", err, cmd.ProcessState, output.tail)
	}
	return nil
}

// stop kills the process, which has no state to save.
func (m *controllerManager) stop() {
	if m.kill != nil {
		m.kill()
		<-m.exited
	}
}

// checkDiscovered fails while discovery lacks a kind that an established CRD serves.
func checkDiscovered(ctx context.Context, cfg *rest.Config, c client.Client) error {
	var crds apiextensionsv1.CustomResourceDefinitionList
	if err := c.List(ctx, &crds); err != nil {
		return err
	}
	discovered, err := discoverResources(cfg)
	if err != nil {
		return err
	}
	for i := range crds.Items {
		crd := &crds.Items[i]
		isKind := func(r resource) bool { return r.GroupResource().String() == crd.Name }
		if crd.DeletionTimestamp == nil && servedVersion(crd) != "" && !slices.ContainsFunc(discovered, isKind) {
			return fmt.Errorf("discovery lacks %s", crd.Name)
		}
	}
	return nil
}

// awaitGarbageCollector waits until an object without an owner is collected. The collector begins only when it
// has listed every kind, and it shares those lists with the other controllers.
func awaitGarbageCollector(ctx context.Context, c client.Client) error {
	garbage := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace:       metav1.NamespaceSystem,
		GenerateName:    "deploytest-garbage-",
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "deploytest-absent", UID: uuid.NewUUID()}},
	}}
	if err := c.Create(ctx, garbage); err != nil {
		return err
	}
	return retryUntilNil(ctx, func(ctx context.Context) error {
		err := c.Get(ctx, client.ObjectKeyFromObject(garbage), garbage)
		if apierrors.IsNotFound(err) {
			return nil
		}
		return errors.Join(errors.New("the garbage collector has not started"), err)
	})
}

// tailWriter keeps the end of what is written to it.
type tailWriter struct{ tail []byte }

func (w *tailWriter) Write(p []byte) (int, error) {
	const limit = 4096
	w.tail = append(w.tail, p...)
	if excess := len(w.tail) - limit; excess > 0 {
		w.tail = bytes.Clone(w.tail[excess:])
	}
	return len(p), nil
}
