// Command backup is an operator that backs up workloads and claims with restic. Its other subcommands are
// what it runs in pods.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/deploykit/deploykit/examples/operators/backup/agent"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/examples/operators/backup/controller"
	"github.com/deploykit/deploykit/sidecar/restic/resticexec"
)

var commands = map[string]func(ctx context.Context, args []string) error{
	"operator": operate,
	"agent":    serveSessions,
	"trigger":  trigger,
	"snapshot": snapshot,
	"forget":   agent.Forget,
	"restic": func(ctx context.Context, args []string) error {
		return resticexec.Runner{}.Run(ctx, os.Stdout, args...)
	},
	"init": func(ctx context.Context, _ []string) error { return agent.Init(ctx) },
}

func main() {
	log.SetLogger(klog.Background())
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: backup operator|agent|trigger|snapshot|forget|restic|init [flags]")
		os.Exit(2)
	}
	err := v1alpha1.AddToScheme(scheme.Scheme)
	if err == nil {
		err = commands[os.Args[1]](signals.SetupSignalHandler(), os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// parse exits on a bad flag, and returns the other arguments.
func parse(args []string, define func(*flag.FlagSet)) []string {
	flags := flag.NewFlagSet("backup "+os.Args[1], flag.ExitOnError)
	define(flags)
	_ = flags.Parse(args)
	return flags.Args()
}

func operate(ctx context.Context, args []string) error {
	var operator controller.Operator
	options := manager.Options{LeaderElectionID: controller.Name, LeaderElectionReleaseOnCancel: true}
	parse(args, func(flags *flag.FlagSet) {
		flags.StringVar(&operator.Image, "image", "", "the image with this program and restic (required)")
		flags.Func("adopt-from", "an earlier operator's field managers, separated by commas", func(managers string) error {
			operator.AdoptFrom = strings.Split(managers, ",")
			return nil
		})
		flags.Func("namespaces", "the namespaces to serve, separated by commas; by default all", func(names string) error {
			options.Cache.DefaultNamespaces = map[string]cache.Config{}
			for name := range strings.SplitSeq(names, ",") {
				options.Cache.DefaultNamespaces[name] = cache.Config{}
			}
			return nil
		})
		flags.BoolVar(&options.LeaderElection, "leader-elect", true, "work only while holding the lease; needs to run in a pod")
		flags.StringVar(&options.Metrics.BindAddress, "metrics-address", "0", `where to serve metrics, such as ":8080"; "0" is nowhere`)
	})
	if operator.Image == "" {
		return errors.New("--image must be set")
	}
	server, err := config.GetConfig()
	if err != nil {
		return err
	}
	mgr, err := manager.New(server, options)
	if err != nil {
		return err
	}
	if err := operator.Setup(mgr); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func serveSessions(ctx context.Context, args []string) (err error) {
	sidecar := agent.Sidecar{Namespace: os.Getenv("POD_NAMESPACE"), Pod: os.Getenv("POD_NAME")}
	sidecar.Source.Paths = parse(args, func(flags *flag.FlagSet) {
		flags.StringVar(&sidecar.Configuration, "configuration", "", "the BackupConfiguration whose sessions to serve")
		flags.StringVar(&sidecar.Source.Host, "host", "", "the host to file snapshots under")
		flags.StringVar(&sidecar.Source.Restic, "restic", "", "the path of restic, if it is not on the PATH")
		flags.Func("commands", "a target's dump and hooks, as JSON", func(text string) error {
			return json.Unmarshal([]byte(text), &sidecar.Source.Commands)
		})
	})
	if sidecar.Client, err = podClient(); err != nil {
		// To exit would take the application out of service.
		log.Log.Error(err, "No backups can be taken: the pod needs its service account's token")
		<-ctx.Done()
		return nil
	}
	sidecar.Run(ctx)
	return nil
}

func trigger(ctx context.Context, args []string) (err error) {
	var run agent.Trigger
	parse(args, func(flags *flag.FlagSet) {
		flags.StringVar(&run.Configuration, "configuration", "", "the BackupConfiguration to create a session for")
		flags.StringVar(&run.Namespace, "namespace", "", "its namespace")
		flags.StringVar(&run.Job, "job", "", "the Job that this runs in")
		flags.StringVar(&run.JobUID, "job-uid", "", "that Job's UID")
	})
	if run.Client, err = podClient(); err != nil {
		return err
	}
	return run.Run(ctx)
}

// snapshot reports through the termination message, so that its pod needs no rights.
func snapshot(ctx context.Context, args []string) error {
	var source agent.Source
	source.Paths = parse(args, func(flags *flag.FlagSet) {
		flags.StringVar(&source.Host, "host", "", "the host to file the snapshot under")
	})
	taken, err := source.Snapshot(ctx)
	if err != nil {
		return err
	}
	report, err := json.Marshal(taken)
	if err != nil {
		return err
	}
	return os.WriteFile(corev1.TerminationMessagePathDefault, report, 0o600)
}

func podClient() (client.WithWatch, error) {
	server, err := rest.InClusterConfig()
	if err != nil {
		return nil, err
	}
	return client.NewWithWatch(server, client.Options{})
}
