package deploytest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const (
	// serverTimeout is generous, as test packages start their servers side by side.
	serverTimeout = 2 * time.Minute
	// probeInterval paces the checks for which the server offers no watch.
	probeInterval = 5 * time.Millisecond
)

// Options configure a control plane. The zero value serves the built-in kinds.
type Options struct {
	// Scheme has the types that [ControlPlane.Client] should know besides the
	// built-in kinds and CustomResourceDefinition. It is not modified.
	Scheme *runtime.Scheme
	// CRDs are established before Start returns.
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// CRDPaths are files or directories with more CRDs. A missing one is an error.
	CRDPaths []string
	// ControllerManager runs the real kube-controller-manager, which must be beside
	// kube-apiserver. Stand-ins then play only what needs a machine: the scheduler,
	// the kubelet, storage, and the autoscaler with its metrics. The package's
	// documentation lists the controllers.
	ControllerManager bool
}

// ControlPlane is an API server with its etcd and its controllers, real or stand-in.
// It is safe for concurrent use.
type ControlPlane struct {
	config  *rest.Config
	client  client.WithWatch
	scripts *scripts
	certDir string
	log     logr.Logger

	mu       sync.Mutex // envtest is not safe for concurrent use
	env      *envtest.Environment
	manager  *controllerManager // nil without Options.ControllerManager
	standIns *standIns
	detach   func() bool // from the context of Start
	stopped  bool
	stopErr  error
}

// Start starts a control plane that runs until Stop is called or ctx ends. Call
// Stop either way, to wait for its processes. It never uses an existing cluster.
//
// The stand-ins retry errors, and log them only if ctx carries a logr.Logger.
func Start(ctx context.Context, opts Options) (*ControlPlane, error) {
	if os.Getenv(assetsVariable) == "" {
		return nil, errors.New("KUBEBUILDER_ASSETS is not set: point it to a directory with kube-apiserver and etcd, such as the one that `setup-envtest use -p path` prints")
	}
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("start control plane: %w", err)
	}
	var manager *controllerManager
	if opts.ControllerManager {
		var err error
		if manager, err = findControllerManager(); err != nil {
			return nil, err
		}
	}
	watchCache, err := etcdSupportsWatchCache(ctx)
	if err != nil {
		return nil, fmt.Errorf("start control plane: %w", err)
	}
	scheme, err := newScheme(opts.Scheme)
	if err != nil {
		return nil, fmt.Errorf("build scheme: %w", err)
	}
	// envtest would discard a directory of its own, and the keys in it, on a restart.
	certDir, err := os.MkdirTemp("", "deploytest-")
	if err != nil {
		return nil, fmt.Errorf("create certificate directory: %w", err)
	}
	cp := &ControlPlane{
		env:     newEnvironment(opts, scheme, certDir, watchCache),
		manager: manager,
		scripts: newScripts(),
		certDir: certDir,
		log:     logr.FromContextOrDiscard(ctx),
	}
	if err := cp.start(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("start control plane: %w", err), cp.Stop())
	}
	return cp, nil
}

func newEnvironment(opts Options, scheme *runtime.Scheme, certDir string, watchCache bool) *envtest.Environment {
	env := &envtest.Environment{
		UseExistingCluster:       new(false),
		Scheme:                   scheme,
		CRDDirectoryPaths:        opts.CRDPaths,
		ErrorIfCRDPathMissing:    true,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: serverTimeout},
		ControlPlaneStartTimeout: serverTimeout,
		ControlPlaneStopTimeout:  serverTimeout,
	}
	for _, crd := range opts.CRDs {
		env.CRDs = append(env.CRDs, crd.DeepCopy())
	}
	server := env.ControlPlane.GetAPIServer()
	server.CertDir = certDir
	server.Configure().
		Set("watch-cache", strconv.FormatBool(watchCache)).
		// Otherwise the server looks for a routable address to publish.
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		// Otherwise one open watch delays a shutdown by a minute.
		Set("shutdown-watch-termination-grace-period", "1s").
		// envtest's range runs out after 254 Services.
		Set("service-cluster-ip-range", "10.0.0.0/16")
	if opts.ControllerManager {
		// envtest turns the ServiceAccount plugin off, as it has nothing that creates the default account.
		server.Configure().Disable("disable-admission-plugins")
	}
	return env
}

func (cp *ControlPlane) start(ctx context.Context) error {
	cp.mu.Lock()
	defer cp.mu.Unlock()

	cfg, err := cp.env.Start()
	if err != nil {
		return err
	}
	cp.config = rest.CopyConfig(cfg)
	cp.config.QPS = -1

	if cp.client, err = client.NewWithWatch(cp.quietConfig(), client.Options{Scheme: cp.env.Scheme}); err != nil {
		return err
	}
	if err := cp.resume(ctx); err != nil {
		return err
	}
	if cp.manager != nil {
		if err := errors.Join(registerNode(ctx, cp.client), createDefaultStorageClass(ctx, cp.client)); err != nil {
			return err
		}
	}
	cp.detach = context.AfterFunc(ctx, func() {
		_ = cp.Stop() // The caller's own Stop returns the same error.
	})
	return nil
}

// resume starts the controllers once the server is ready, which is later than healthy.
func (cp *ControlPlane) resume(ctx context.Context) error {
	cfg := cp.quietConfig()
	server, err := discovery.NewDiscoveryClientForConfig(cfg)
	if err != nil {
		return err
	}
	err = retryUntilNil(ctx, func(ctx context.Context) error {
		return server.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
	if err != nil {
		return err
	}
	if cp.manager != nil {
		if err := cp.manager.start(ctx, cp.env, cfg, cp.client); err != nil {
			return fmt.Errorf("start %s: %w", controllerManagerProgram, err)
		}
	}
	cp.standIns, err = startStandIns(cp.log, cfg, cp.client, cp.scripts, cp.manager != nil)
	return err
}

// retryUntilNil repeats check until it succeeds. After a timeout, the error includes the last failure.
func retryUntilNil(ctx context.Context, check func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, probeInterval, serverTimeout, true, func(ctx context.Context) (bool, error) {
		last = check(ctx)
		return last == nil, nil
	})
	return errors.Join(err, last)
}

// pause stops the controllers, which would otherwise back off from an absent server.
func (cp *ControlPlane) pause() {
	if cp.standIns != nil {
		cp.standIns.stop()
		cp.standIns = nil
	}
	if cp.manager != nil {
		cp.manager.stop()
	}
}

// Stop ends the controllers and the servers, and removes their files. Later calls
// return the result of the first.
func (cp *ControlPlane) Stop() error {
	cp.mu.Lock()
	defer cp.mu.Unlock()
	if cp.stopped {
		return cp.stopErr
	}
	cp.stopped = true
	if cp.detach != nil {
		cp.detach()
	}
	cp.pause()
	cp.stopErr = errors.Join(cp.env.Stop(), os.RemoveAll(cp.certDir))
	return cp.stopErr
}

// RestartAPIServer stops the API server and starts it again with the same
// address, certificates and data. Every test that shares the control plane sees
// the outage.
func (cp *ControlPlane) RestartAPIServer(ctx context.Context) error {
	cp.mu.Lock()
	defer cp.mu.Unlock()
	if cp.stopped {
		return errors.New("restart API server: the control plane is stopped")
	}
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("restart API server: %w", err)
	}
	cp.pause()
	server := cp.env.ControlPlane.GetAPIServer()
	if err := server.Stop(); err != nil {
		return fmt.Errorf("stop API server: %w", err)
	}
	if err := server.Start(); err != nil {
		return fmt.Errorf("start API server: %w", err)
	}
	// Giving up halfway would leave the other tests without controllers.
	if err := cp.resume(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("resume after restart: %w", err)
	}
	return nil
}

// Config returns a copy of an administrator's configuration, with no rate limit.
func (cp *ControlPlane) Config() *rest.Config {
	return rest.CopyConfig(cp.config)
}

// Client returns an administrator's client that reads from the server, not a cache.
func (cp *ControlPlane) Client() client.WithWatch {
	return cp.client
}

// HasControllerManager reports whether the control plane was started with [Options.ControllerManager].
func (cp *ControlPlane) HasControllerManager() bool {
	return cp.manager != nil
}

// quietConfig drops the server's warnings, which deprecated kinds draw when watched.
func (cp *ControlPlane) quietConfig() *rest.Config {
	cfg := cp.Config()
	cfg.WarningHandlerWithContext = rest.NoWarnings{}
	return cfg
}
