// Package harness runs tests on a cluster with real pods.
//
// E2E_KUBECONFIG names the cluster, which must be a throwaway one with a single Linux node. No other
// kubeconfig is ever used. E2E_LOAD_IMAGE names a program that, called with an image name and a directory,
// gives the node that directory as an image. kubectl must be on the PATH.
package harness

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Patience limits each wait. It only bounds a test that is about to fail.
const Patience = 5 * time.Minute

// Cluster is an administrator's connection to the cluster under test.
type Cluster struct {
	Config *rest.Config
	// Client knows the built-in kinds, and reads from the server.
	Client client.WithWatch

	kubeconfig string
}

// Connect returns the cluster that E2E_KUBECONFIG names, and fails the test if that is not set.
func Connect(t testing.TB) *Cluster {
	t.Helper()
	kubeconfig := os.Getenv("E2E_KUBECONFIG")
	require.NotEmpty(t, kubeconfig, "E2E_KUBECONFIG must name a throwaway cluster: see docs/e2e.md")
	// The usual loaders fall back on the cluster that the process runs in.
	loaded, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}).Load()
	require.NoError(t, err)
	config, err := clientcmd.NewDefaultClientConfig(*loaded, nil).ClientConfig()
	require.NoError(t, err)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	c, err := client.NewWithWatch(config, client.Options{})
	require.NoError(t, err)
	return &Cluster{Config: config, Client: c, kubeconfig: kubeconfig}
}

// Kubeconfig returns the path of the administrator's kubeconfig.
func (c *Cluster) Kubeconfig() string { return c.kubeconfig }

// Namespace creates a namespace that enforces Pod Security's restricted level, and returns its name.
// When the test ends it is deleted, and if the test has failed its pods and events are logged first.
func (c *Cluster) Namespace(t testing.TB) string {
	t.Helper()
	return c.NamespaceAt(t, "restricted")
}

// NamespaceAt is Namespace for another level.
func (c *Cluster) NamespaceAt(t testing.TB, level string) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "e2e-", Labels: map[string]string{"pod-security.kubernetes.io/enforce": level},
	}}
	c.Create(t, namespace)
	t.Cleanup(func() {
		if t.Failed() {
			c.describe(t, namespace.Name)
		}
	})
	// Pods are refused until their account exists.
	Eventually(t, func(collect *assert.CollectT) {
		assert.NoError(collect, c.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace.Name, Name: "default"}, &corev1.ServiceAccount{}))
	})
	return namespace.Name
}

func (c *Cluster) describe(t testing.TB, namespace string) {
	ctx := context.WithoutCancel(t.Context())
	overview, err := c.Try(ctx, "", "--namespace", namespace, "get", "pods,events")
	t.Logf("namespace %s: %v\n%s", namespace, err, overview)
	var pods corev1.PodList
	if c.Client.List(ctx, &pods, client.InNamespace(namespace)) != nil {
		return
	}
	for i := range pods.Items {
		logs, _ := c.Try(ctx, "", "--namespace", namespace, "logs", "--all-containers", "--ignore-errors", "--prefix", "--tail=30", pods.Items[i].Name)
		t.Log(logs)
	}
}

// Create creates obj, and starts its deletion when the test ends.
func (c *Cluster) Create(t testing.TB, obj client.Object) {
	t.Helper()
	require.NoError(t, c.Client.Create(t.Context(), obj))
	t.Cleanup(func() {
		assert.NoError(t, client.IgnoreNotFound(c.Client.Delete(context.WithoutCancel(t.Context()), obj)))
	})
}

// Kubectl runs kubectl and returns its output. It fails the test if kubectl fails.
func (c *Cluster) Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	out, err := c.Try(t.Context(), "", args...)
	require.NoError(t, err)
	return out
}

// Apply applies YAML documents in a namespace.
func (c *Cluster) Apply(t testing.TB, namespace, manifest string) {
	t.Helper()
	_, err := c.Try(t.Context(), manifest, "apply", "--server-side", "--namespace", namespace, "--filename", "-")
	require.NoError(t, err)
}

// Try is Kubectl with an input, for a command that may fail.
func (c *Cluster) Try(ctx context.Context, stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "kubectl", append([]string{"--kubeconfig", c.kubeconfig}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out)), err
}

// AwaitEvent returns at the first object that matches, and fails the test after [Patience].
func AwaitEvent(t testing.TB, events watch.Interface, matches func(client.Object) bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	_, err := watchtools.UntilWithoutRetry(ctx, events, func(e watch.Event) (bool, error) {
		obj, isObject := e.Object.(client.Object)
		return isObject && matches(obj), nil
	})
	require.NoError(t, err)
}

// Eventually repeats check until its assertions hold, and fails the test with the last ones after [Patience].
func Eventually(t testing.TB, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, Patience, 250*time.Millisecond)
}
