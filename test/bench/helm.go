//go:build peers

package main

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"reflect"
	"strconv"
	"sync"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	helmkube "helm.sh/helm/v4/pkg/kube"
	releasecommon "helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// helmAction is "helm upgrade --install" through pkg/action, with server-side apply and a history of two. It keeps its
// discovery and capabilities, validates against no OpenAPI schema, and waits only for hooks. The chart is in memory, and
// has no template action. An unchanged release is upgraded too, since that is how Helm repairs, unless that would
// run a hook again. A release that a crash has left pending is marked as failed, as Flux's helm-controller does.
var helmAction = contender{name: "Helm's `action`", keepsInventory: true, start: startHelm(false), control: controllerOf(startHelm(false), watchNothing)}

// helmWithHooks has each Job as a hook that is deleted when it has succeeded, as most charts have a migration.
var helmWithHooks = contender{name: "Helm's `action`, with a hook", keepsInventory: true, start: startHelm(true)}

func startHelm(jobsAreHooks bool) func(context.Context, manager.Manager) verbs {
	return func(_ context.Context, mgr manager.Manager) verbs {
		h := newHelm(mgr.GetConfig(), mgr.GetRESTMapper())
		return verbs{teardown: h.uninstall, deploy: func(ctx context.Context, objects []client.Object) error {
			return h.upgradeOrInstall(ctx, ownerOf(objects), chartOf(mgr.GetClient(), objects, jobsAreHooks))
		}}
	}
}

func chartOf(c client.Client, objects []client.Object, jobsAreHooks bool) *chartv2.Chart {
	chart := &chartv2.Chart{Metadata: &chartv2.Metadata{APIVersion: chartv2.APIVersionV2, Name: "stack", Version: "1.0.0"}}
	for i, obj := range objects {
		u := asUnstructured(c, obj)
		if _, isJob := obj.(*batchv1.Job); isJob && jobsAreHooks {
			u.SetAnnotations(map[string]string{
				releasev1.HookAnnotation: "post-install,post-upgrade", releasev1.HookDeleteAnnotation: "before-hook-creation,hook-succeeded",
			})
		}
		chart.Templates = append(chart.Templates, &common.File{Name: "templates/" + strconv.Itoa(i) + ".yaml", Data: need(json.Marshal(u))})
	}
	return chart
}

// helmClient is Helm in a process that keeps running.
type helmClient struct {
	config       *rest.Config
	mapper       meta.RESTMapper
	discovery    discovery.CachedDiscoveryInterface
	mu           sync.Mutex
	capabilities *common.Capabilities
}

func newHelm(config *rest.Config, mapper meta.RESTMapper) *helmClient {
	return &helmClient{config: config, mapper: mapper, discovery: memory.NewMemCacheClient(need(discovery.NewDiscoveryClientForConfig(config)))}
}

func (h *helmClient) ToRESTConfig() (*rest.Config, error)    { return rest.CopyConfig(h.config), nil }
func (h *helmClient) ToRESTMapper() (meta.RESTMapper, error) { return h.mapper, nil }

func (h *helmClient) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return h.discovery, nil
}

func (h *helmClient) ToRawKubeConfigLoader() clientcmd.ClientConfig {
	return clientcmd.NewDefaultClientConfig(clientcmdapi.Config{}, &clientcmd.ConfigOverrides{})
}

// configure returns a configuration for one action, since actions write to theirs. Call done after the action.
func (h *helmClient) configure(namespace string) (cfg *action.Configuration, done func()) {
	cfg = action.NewConfiguration(action.ConfigurationSetLogger(slog.DiscardHandler))
	must(cfg.Init(h, namespace, "secret"))
	cfg.KubeClient.(*helmkube.Client).Namespace = namespace
	h.mu.Lock()
	defer h.mu.Unlock()
	cfg.Capabilities = h.capabilities
	return cfg, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if cfg.Capabilities != nil {
			h.capabilities = cfg.Capabilities
		}
	}
}

func (h *helmClient) upgradeOrInstall(ctx context.Context, name client.ObjectKey, chart *chartv2.Chart) error {
	cfg, done := h.configure(name.Namespace)
	defer done()
	// A cancelled action returns at once and goes on in the background, which a crashed process would not. So only its waits end.
	waits := []helmkube.WaitOption{helmkube.WithWaitContext(ctx)}
	ctx = context.WithoutCancel(ctx)
	found, err := cfg.Releases.Last(name.Name)
	if errors.Is(err, driver.ErrReleaseNotFound) {
		install := action.NewInstall(cfg)
		install.Namespace, install.ReleaseName = name.Namespace, name.Name
		install.DisableOpenAPIValidation, install.WaitStrategy, install.WaitOptions = true, helmkube.HookOnlyStrategy, waits
		_, err = install.RunWithContext(ctx, chart, nil)
		return err
	}
	if err != nil {
		return err
	}
	last := found.(*releasev1.Release)
	if last.Info.Status == releasecommon.StatusDeployed && len(last.Hooks) > 0 && reflect.DeepEqual(last.Chart.Templates, chart.Templates) {
		return nil
	}
	if last.Info.Status.IsPending() {
		last.SetStatus(releasecommon.StatusFailed, "interrupted")
		if err := cfg.Releases.Update(last); err != nil {
			return err
		}
	}
	upgrade := action.NewUpgrade(cfg)
	upgrade.Namespace, upgrade.MaxHistory, upgrade.ForceConflicts = name.Namespace, 2, true
	upgrade.DisableOpenAPIValidation, upgrade.WaitStrategy, upgrade.WaitOptions = true, helmkube.HookOnlyStrategy, waits
	_, err = upgrade.RunWithContext(ctx, name.Name, chart, nil)
	return err
}

func (h *helmClient) uninstall(_ context.Context, name client.ObjectKey) error {
	cfg, done := h.configure(name.Namespace)
	defer done()
	uninstall := action.NewUninstall(cfg)
	uninstall.IgnoreNotFound, uninstall.DeletionPropagation, uninstall.WaitStrategy = true, "background", helmkube.HookOnlyStrategy
	_, err := uninstall.Run(name.Name)
	return err
}
