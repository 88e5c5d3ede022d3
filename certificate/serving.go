package certificate

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// Serving gives an operator's own webhook server its certificate, without cert-manager and without a mounted Secret.
// The leader keeps the CA, the certificate and the webhooks' caBundle, and every replica serves from the Secret.
//
// Pass ConfigureTLS in the server's TLSOpts, and call AddTo once the manager exists.
type Serving struct {
	// Namespace and Name are those of the Service. The Secrets are <name>-ca and <name>-tls.
	Namespace, Name string
	// Webhooks are the configurations and CRDs whose caBundle is filled. See [CAValues].
	Webhooks []client.Object
	// RotationKey rotates the CA whenever it changes to a value that is not empty, and replaces a CA that is lost.
	RotationKey string
	// DNSNames and IPAddresses are for callers that do not use the Service.
	DNSNames, IPAddresses []string

	cluster atomic.Pointer[kube.Cluster]
	last    atomic.Pointer[served]
}

// served is a certificate that has verified.
type served struct {
	tls.Certificate
	valid period
	// version is the resource version of the Secret.
	version string
}

// Graph returns the components that AddTo runs. Call its Permissions for the RBAC rules that they need.
func (w *Serving) Graph(cluster *kube.Cluster) *component.Graph {
	s, g := cluster.Scope(w.Namespace, w.Name, kube.WithName("serving")), component.NewGraph()
	ca := NewCA(s, CAValues{Name: w.Name + "-ca", Webhooks: w.Webhooks, RotationKey: w.RotationKey})
	g.Add("certificate", New(s, Values{
		Name: w.Name + "-tls", CA: ca, Usage: Server, IPAddresses: w.IPAddresses,
		DNSNames: append([]string{w.Name + "." + w.Namespace + ".svc"}, w.DNSNames...),
	}), g.Add("ca", ca))
	return g
}

// AddTo adds the controller, and a readiness check that passes while there is a valid certificate. The cluster must
// have watches, as that of [kube.FromManager] does.
func (w *Serving) AddTo(mgr manager.Manager, cluster *kube.Cluster) error {
	if w.Namespace == "" || w.Name == "" {
		return errors.New("certificate: Serving.Namespace and Name must be set")
	}
	w.cluster.Store(cluster)
	own := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: w.Namespace, Name: w.Name}}
	err := builder.ControllerManagedBy(mgr).Named(w.Name + "-certificate").WatchesRawSource(cluster.Source(nil)).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
			queue.Add(own)
			return nil
		})).
		Complete(reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			if request != own {
				return reconcile.Result{}, nil
			}
			report, err := w.Graph(cluster).Step(ctx)
			if err != nil {
				return reconcile.Result{}, err
			}
			return reconcile.Result{RequeueAfter: report.RetryAfter}, nil
		}))
	if err != nil {
		return err
	}
	return mgr.AddReadyzCheck(w.Name+"-certificate", func(r *http.Request) error {
		_, err := w.current(r.Context())
		return err
	})
}

// ConfigureTLS makes a server present the current certificate. A handshake costs no request.
func (w *Serving) ConfigureTLS(config *tls.Config) {
	config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) { return w.current(hello.Context()) }
}

// current falls back on the last certificate for as long as that is valid, since the server must go on answering while
// the API server is away or the Secret is damaged.
func (w *Serving) current(ctx context.Context) (*tls.Certificate, error) {
	cluster := w.cluster.Load()
	if cluster == nil {
		return nil, errors.New("certificate: Serving.AddTo has not been called")
	}
	var live corev1.Secret
	s, last := cluster.Scope(w.Namespace, w.Name, kube.WithName("handshakes")), w.last.Load()
	now, err := s.Now(), s.Get(ctx, client.ObjectKey{Name: w.Name + "-tls"}, &live)
	isLastValid := last != nil && last.valid.has(now)
	if err == nil && (!isLastValid || last.version != live.ResourceVersion) {
		var next *served
		if next, err = readServed(&live, now); err == nil {
			w.last.Store(next)
			return &next.Certificate, nil
		}
	}
	if isLastValid {
		return &last.Certificate, nil
	}
	return nil, fmt.Errorf("the serving certificate: %w", err)
}

func readServed(live *corev1.Secret, now time.Time) (*served, error) {
	pair, err := parseKeyPair(live.Data[corev1.TLSCertKey], live.Data[corev1.TLSPrivateKeyKey])
	if err == nil {
		err = pair.verify(live.Data[bundleKey], now)
	}
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair(pair.certificatePEM, pair.keyPEM)
	return &served{certificate, pair.validPeriod(live.Data[bundleKey]), live.ResourceVersion}, err
}
