// Command jobstrategy is an operator that runs a templated Job, once, for each BackupJob.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/deploykit/deploykit/examples/operators/jobstrategy/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const operatorName = "jobstrategy-operator"

func main() {
	options := manager.Options{LeaderElectionID: operatorName, LeaderElectionReleaseOnCancel: true}
	flag.BoolVar(&options.LeaderElection, "leader-elect", true, "work only while holding the lease; needs to run in a pod")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-address", "0", `where to serve metrics, such as ":8080"; "0" is nowhere`)
	flag.Parse()
	log.SetLogger(klog.Background())
	if err := run(options); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(options manager.Options) error {
	options.Scheme = runtime.NewScheme()
	server, err := config.GetConfig()
	if err := errors.Join(err, addKinds(options.Scheme)); err != nil {
		return err
	}
	mgr, err := manager.New(server, options)
	if err != nil {
		return err
	}
	if err := setup(mgr); err != nil {
		return err
	}
	return mgr.Start(signals.SetupSignalHandler())
}

func addKinds(scheme *runtime.Scheme) error {
	return errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))
}

func setup(mgr manager.Manager) error {
	cluster, err := kube.FromManager(mgr, kube.Options{Name: operatorName})
	if err != nil {
		return err
	}
	return reconciler.Setup(mgr, cluster, backupJobs)
}
