// Command etcd is an operator for etcd clusters with TLS, ordered upgrades and a changing number of members.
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

	"github.com/deploykit/deploykit/examples/operators/etcd/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const operatorName = "etcd-operator"

func main() {
	options, known := manager.Options{LeaderElection: true, LeaderElectionID: operatorName, LeaderElectionReleaseOnCancel: true}, releases{}
	flag.StringVar(&options.LeaderElectionNamespace, "lease-namespace", "", "namespace for leader election (default the pod's)")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-address", "0", `where to serve metrics, such as ":8080"; "0" is nowhere`)
	flag.Func("release", "a version of etcd and its image, as VERSION=IMAGE; give one for each minor version at least", func(value string) error {
		version, image, _ := strings.Cut(value, "=")
		return known.add(version, image)
	})
	flag.Parse()
	log.SetLogger(klog.Background())
	if err := run(options, known); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(options manager.Options, known releases) error {
	options.Scheme = runtime.NewScheme()
	server, err := config.GetConfig()
	if err := errors.Join(err, clientgoscheme.AddToScheme(options.Scheme), v1alpha1.AddToScheme(options.Scheme)); err != nil {
		return err
	}
	mgr, err := manager.New(server, options)
	if err != nil {
		return err
	}
	if err := setup(mgr, operator{known, etcdMembers}); err != nil {
		return err
	}
	return mgr.Start(signals.SetupSignalHandler())
}

func setup(mgr manager.Manager, op operator) error {
	cluster, err := kube.FromManager(mgr, kube.Options{Name: operatorName})
	if err != nil {
		return err
	}
	return reconciler.Setup(mgr, cluster, op.options())
}
