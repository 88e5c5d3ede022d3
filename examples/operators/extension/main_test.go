package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

const (
	patience = time.Minute
	schedule = "15 3 * * *"
)

var (
	cp *deploytest.ControlPlane
	// gardenlet is the other end, with an administrator's rights.
	gardenlet *kube.Cluster
)

func TestMain(m *testing.M) {
	if err := withProvider(m.Run); err != nil {
		log.Fatal(err)
	}
}

// withProvider runs the provider as the service account in config, from the manifests there.
func withProvider(run func() int) (err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	ctrllog.SetLogger(logr.Discard())
	scheme := runtime.NewScheme()
	if err := backupentrytest.AddToScheme(scheme); err != nil {
		return err
	}
	if cp, err = deploytest.Start(context.Background(), deploytest.Options{Scheme: scheme, CRDs: backupentrytest.CRDs(), CRDPaths: []string{"testdata/clusters.yaml", "testdata/extensions.yaml"}}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()
	if gardenlet, err = kube.FromConfig(ctx, cp.Config(), kube.Options{Name: "gardenlet", Scheme: cp.Client().Scheme(), WaitTimeout: patience}); err != nil {
		return err
	}
	for _, file := range []string{"config/rbac.yaml", "config/deployment.yaml"} {
		if err := apply(ctx, file); err != nil {
			return err
		}
	}
	// This points the configuration to a port on loopback. The provider replaces the CA that it puts in.
	hook := envtest.WebhookInstallOptions{Paths: []string{"config/webhook.yaml"}, LocalServingHost: "127.0.0.1"}
	if err := hook.Install(cp.Config()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, hook.Cleanup()) }()

	if err := os.Setenv("IMAGEVECTOR_OVERWRITE", "testdata/overwrite.yaml"); err != nil {
		return err
	}
	cfg := cp.Config()
	cfg.Impersonate.UserName = "system:serviceaccount:provider-s3:provider-s3"
	mgr, err := newManager(cfg, settings{schedule: schedule, namespace: "provider-s3", probeAddress: "0", webhook: webhook.Options{
		Host: hook.LocalServingHost, Port: hook.LocalServingPort,
	}})
	if err != nil {
		return err
	}
	stopped := make(chan error, 1)
	go func() { stopped <- mgr.Start(ctx) }()
	select {
	case <-mgr.Elected():
	case err := <-stopped:
		return err
	case <-time.After(patience):
		return errors.New("the provider was not elected")
	}
	if err := awaitCABundle(ctx, hook.LocalServingCAData); err != nil {
		return err
	}
	run() // The test binary exits with its result.
	cancel()
	return <-stopped
}

func awaitCABundle(ctx context.Context, former []byte) error {
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		var hooks registrationv1.MutatingWebhookConfiguration
		if err := cp.Client().Get(ctx, client.ObjectKey{Name: name}, &hooks); err != nil {
			return false, err
		}
		err := cp.Client().Get(ctx, client.ObjectKey{Namespace: name, Name: name + "-tls"}, &corev1.Secret{})
		return err == nil && !bytes.Equal(hooks.Webhooks[0].ClientConfig.CABundle, former), client.IgnoreNotFound(err)
	})
}

func apply(ctx context.Context, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return resources.New(gardenlet.Scope(name, "install", kube.WithoutRecord()), resources.Values{Name: "config", YAML: data}).Deploy(ctx)
}

// serveS3 serves a new directory, whose subdirectories are buckets, until the test ends.
func serveS3(t *testing.T) (dir, endpoint string) {
	find := exec.CommandContext(t.Context(), "../../../hack/rclone.sh")
	find.Stderr = os.Stderr
	found, err := find.Output()
	if find.ProcessState.ExitCode() == 3 {
		t.Skip("needs rclone, or micromamba to fetch it")
	}
	require.NoError(t, err)
	rclone := strings.TrimSpace(string(found))
	dir = t.TempDir()
	server := exec.CommandContext(t.Context(), rclone, "serve", "s3", dir, "--addr=127.0.0.1:0", "--auth-key=operator,password", "--config=")
	logs, err := server.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // It has been killed, which is an error.

	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for lines := bufio.NewScanner(logs); endpoint == "" && lines.Scan(); {
		endpoint = address.FindString(lines.Text())
	}
	require.NotEmpty(t, endpoint, "rclone did not start")
	go func() { _, _ = io.Copy(io.Discard, logs) }()
	return dir, endpoint
}
