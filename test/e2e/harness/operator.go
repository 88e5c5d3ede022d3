package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"
)

// Rules returns the rules of the one Role or ClusterRole in a YAML file.
func Rules(t testing.TB, path string) []rbacv1.PolicyRule {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var role rbacv1.ClusterRole
	require.NoError(t, yaml.Unmarshal(data, &role))
	require.NotEmpty(t, role.Rules, "%s has no rules", path)
	return role.Rules
}

// Account returns the configuration of a new service account that holds rules in every namespace, and no more.
func (c *Cluster) Account(t testing.TB, rules []rbacv1.PolicyRule) *rest.Config {
	t.Helper()
	namespace := c.Namespace(t)
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "operator"}}
	c.Create(t, account)
	c.Create(t, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: namespace}, Rules: rules})
	c.Create(t, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: namespace},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: namespace},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: account.Name}},
	})
	token := &authenticationv1.TokenRequest{}
	require.NoError(t, c.Client.SubResource("token").Create(t.Context(), account, token))
	config := rest.AnonymousClientConfig(c.Config)
	config.BearerToken = token.Status.Token
	return config
}

// Operator is a process on this machine that works on the cluster.
type Operator struct {
	t               testing.TB
	command         []string
	kubeconfig, log string
	process         *exec.Cmd
}

// StartOperator runs a command whose KUBECONFIG is that of an [Cluster.Account] with the rules.
// When the test ends it is killed, and if the test has failed its output is logged.
func (c *Cluster) StartOperator(t testing.TB, rules []rbacv1.PolicyRule, command ...string) *Operator {
	t.Helper()
	config, dir := c.Account(t, rules), t.TempDir()
	o := &Operator{t: t, command: command, kubeconfig: filepath.Join(dir, "kubeconfig"), log: filepath.Join(dir, "log")}
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "e2e",
		Contexts:       map[string]*clientcmdapi.Context{"e2e": {Cluster: "e2e", AuthInfo: "e2e"}},
		Clusters:       map[string]*clientcmdapi.Cluster{"e2e": {Server: config.Host, CertificateAuthority: config.CAFile, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"e2e": {Token: config.BearerToken}},
	}, o.kubeconfig))
	t.Cleanup(func() {
		o.Kill()
		if t.Failed() {
			t.Logf("output of %s:\n%s", filepath.Base(command[0]), o.Output())
		}
	})
	o.Start()
	return o
}

// Start starts the process again after [Operator.Kill].
func (o *Operator) Start() {
	o.t.Helper()
	require.Nil(o.t, o.process, "the operator is running")
	log, err := os.OpenFile(o.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(o.t, err)
	defer log.Close()
	process := exec.Command(o.command[0], o.command[1:]...) //nolint:noctx // It must outlive the test's context, for cleanups that need it.
	process.Env = append(os.Environ(), "KUBECONFIG="+o.kubeconfig)
	process.Stdout, process.Stderr = log, log
	require.NoError(o.t, process.Start())
	o.process = process
}

// Kill ends the process with no chance to clean up, and waits until it is gone.
func (o *Operator) Kill() {
	if o.process != nil {
		_ = o.process.Process.Kill() // It may have ended by itself.
		_ = o.process.Wait()
		o.process = nil
	}
}

// Output returns what the operator has printed in all its runs.
func (o *Operator) Output() string {
	out, _ := os.ReadFile(o.log) // Start has made it.
	return string(out)
}
