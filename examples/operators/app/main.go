// Command app is an operator that installs, upgrades and removes an application for each App.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/oci"
	"github.com/deploykit/deploykit/app/podexec"
	"github.com/deploykit/deploykit/examples/operators/app/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const operatorName = "app-operator"

func main() {
	options := manager.Options{LeaderElectionID: operatorName, LeaderElectionReleaseOnCancel: true}
	shared := app.Values{Images: oci.NewReader(oci.Options{}), Mirrors: map[string]string{}}
	registry := app.Registry{Username: os.Getenv("REGISTRY_USERNAME"), Password: os.Getenv("REGISTRY_PASSWORD")}
	flag.BoolVar(&options.LeaderElection, "leader-elect", true, "work only while holding the lease; needs to run in a pod")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-address", "0", `where to serve metrics, such as ":8080"; "0" is nowhere`)
	flag.StringVar(&registry.URL, "registry", "", "the URL of the registry of descriptors")
	flag.BoolVar(&registry.Static, "static-registry", false, "the registry serves static files")
	flag.BoolVar(&shared.AllowDescriptorOverride, "allow-descriptor-override", false, "take a descriptor from the ConfigMap <name>-descriptor")
	flag.Func("mirror", "an image registry and its mirror, as `host=mirror`; may be repeated", func(pair string) error {
		host, mirror, found := strings.Cut(pair, "=")
		if !found {
			return errors.New("expected host=mirror")
		}
		shared.Mirrors[host] = mirror
		return nil
	})
	flag.Parse()
	if registry.URL != "" {
		shared.Source = registry
	}
	log.SetLogger(klog.Background())
	if err := run(options, shared); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(options manager.Options, shared app.Values) error {
	options.Scheme = runtime.NewScheme()
	server, err := config.GetConfig()
	if err := errors.Join(err, addKinds(options.Scheme)); err != nil {
		return err
	}
	if shared.Executor, err = podexec.New(server, podexec.Options{}); err != nil {
		return err
	}
	mgr, err := manager.New(server, options)
	if err != nil {
		return err
	}
	if err := setup(mgr, shared); err != nil {
		return err
	}
	return mgr.Start(signals.SetupSignalHandler())
}

func addKinds(scheme *runtime.Scheme) error {
	return errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))
}

func setup(mgr manager.Manager, shared app.Values) error {
	cluster, err := kube.FromManager(mgr, kube.Options{Name: operatorName})
	if err != nil {
		return err
	}
	return reconciler.Setup(mgr, cluster, apps(shared))
}
