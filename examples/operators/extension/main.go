// Command extension is a Gardener provider for S3-compatible stores. It serves BackupEntries, adds the
// backup container to etcd at admission, and deploys an agent into each shoot that has its Extension.
package main

import (
	"crypto/tls"
	_ "embed"
	"flag"
	"log/slog"
	"os"

	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/deploykit/deploykit/backupentry/provider"
	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/imagevector"
	"github.com/deploykit/deploykit/kube"
)

const (
	name         = "provider-s3"
	providerType = "s3"
)

//go:embed images.yaml
var builtInImages []byte

type settings struct {
	schedule, namespace, probeAddress string
	webhook                           webhook.Options
}

func main() {
	var s settings
	flag.StringVar(&s.schedule, "schedule", "", "when etcd takes full snapshots, in cron's format (default once a day)")
	flag.StringVar(&s.namespace, "namespace", name, "namespace of the Service, the lease and the webhook's Secrets")
	flag.StringVar(&s.probeAddress, "probe-address", "127.0.0.1:8081", "address of /healthz and /readyz")
	flag.StringVar(&s.webhook.Host, "webhook-host", "127.0.0.1", "address of the webhook; empty for all")
	flag.IntVar(&s.webhook.Port, "webhook-port", 9443, "port of the webhook")
	flag.Parse()
	log.SetLogger(logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, nil)))
	if err := run(s); err != nil {
		log.Log.Error(err, "Exiting")
		os.Exit(1)
	}
}

func run(s settings) error {
	cfg, err := config.GetConfig()
	if err != nil {
		return err
	}
	mgr, err := newManager(cfg, s)
	if err != nil {
		return err
	}
	return mgr.Start(signals.SetupSignalHandler())
}

func newManager(cfg *rest.Config, s settings) (manager.Manager, error) {
	scheme, types := runtime.NewScheme(), runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, v1alpha1.AddToScheme)
	if err := types.AddToScheme(scheme); err != nil {
		return nil, err
	}
	serving := &certificate.Serving{Namespace: s.namespace, Name: name, Webhooks: []client.Object{
		&registrationv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: name}},
	}}
	if s.webhook.Host != "" { // The server is not behind the Service.
		serving.IPAddresses = []string{s.webhook.Host}
	}
	s.webhook.TLSOpts = []func(*tls.Config){serving.ConfigureTLS}
	mgr, err := manager.New(cfg, manager.Options{
		Scheme:                        scheme,
		LeaderElection:                true,
		LeaderElectionID:              name,
		LeaderElectionNamespace:       s.namespace,
		LeaderElectionReleaseOnCancel: true,
		HealthProbeBindAddress:        s.probeAddress,
		Metrics:                       server.Options{BindAddress: "0"},
		WebhookServer:                 webhook.NewServer(s.webhook),
	})
	if err != nil {
		return nil, err
	}
	watched, err := kube.FromManager(mgr, kube.Options{Name: name})
	if err != nil {
		return nil, err
	}
	if err := serving.AddTo(mgr, watched); err != nil {
		return nil, err
	}
	// Without a cache, the provider needs no right to list the seed's Secrets.
	direct, err := client.New(cfg, client.Options{Scheme: scheme, HTTPClient: mgr.GetHTTPClient(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return nil, err
	}
	seed, err := kube.FromClient(direct, kube.Options{Name: name})
	if err != nil {
		return nil, err
	}
	if err := provider.Add(mgr, &actuator{reader: direct, seed: seed}, provider.Options{Type: providerType}); err != nil {
		return nil, err
	}
	images, err := loadImages()
	if err != nil {
		return nil, err
	}
	if err := addAgentController(mgr, direct, watched, images); err != nil {
		return nil, err
	}
	mgr.GetWebhookServer().Register("/etcd", etcdWebhook(direct, images, s.schedule))
	if err := mgr.AddHealthzCheck("ping", healthz.Ping); err != nil {
		return nil, err
	}
	return mgr, mgr.AddReadyzCheck("webhook", mgr.GetWebhookServer().StartedChecker())
}

func loadImages() (imagevector.Vector, error) {
	images, err := imagevector.Parse(builtInImages)
	if err != nil {
		return images, err
	}
	return images.MergeEnv()
}
