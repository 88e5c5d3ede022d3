// Package connection holds the client of one API server, and replaces it when its view of the kinds is out of date.
package connection

import (
	"cmp"
	"net/http"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/discovery"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Connection is safe for concurrent use.
type Connection struct {
	client atomic.Pointer[client.Client]
	// The rest is nil for a client that the user has made.
	newClient func(meta.RESTMapper) (client.Client, error)
	discovery discovery.DiscoveryInterface
	raw       *Raw
	config    *rest.Config
	http      *http.Client
}

// New returns a connection that can watch. A nil mapper is replaced by one that asks the server.
func New(cfg *rest.Config, httpClient *http.Client, scheme *runtime.Scheme, mapper meta.RESTMapper) (*Connection, error) {
	cfg = rest.CopyConfig(cfg)
	cfg.QPS = cmp.Or(cfg.QPS, -1)
	if cfg.WarningHandler == nil && cfg.WarningHandlerWithContext == nil {
		cfg.WarningHandlerWithContext = log.NewKubeAPIWarningLogger(log.KubeAPIWarningLoggerOptions{})
	}
	c := &Connection{config: cfg, http: httpClient, newClient: func(mapper meta.RESTMapper) (client.Client, error) {
		return client.New(cfg, client.Options{HTTPClient: httpClient, Scheme: scheme, Mapper: mapper})
	}}
	codecs := serializer.NewCodecFactory(clientscheme.Scheme) // They decode nothing but the status of a refusal.
	c.raw = &Raw{mapper: c.Mapper, newREST: func(kind schema.GroupVersionKind) (rest.Interface, error) {
		asJSON := rest.CopyConfig(cfg)
		asJSON.ContentType, asJSON.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
		return apiutil.RESTClientForGVK(kind, true, true, asJSON, codecs, httpClient)
	}}
	first, err := c.newClient(mapper)
	if err != nil {
		return nil, err
	}
	c.client.Store(&first)
	c.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(cfg, httpClient)
	return c, err
}

// FromClient returns a connection that always uses given.
func FromClient(given client.Client) *Connection {
	c := &Connection{}
	c.client.Store(&given)
	return c
}

// Client returns the client to use for one request.
func (c *Connection) Client() client.Client { return *c.client.Load() }

// HTTP returns what the connection was made from, or nil for one from [FromClient].
func (c *Connection) HTTP() (*rest.Config, *http.Client) { return c.config, c.http }

// Raw returns nil for a connection from [FromClient].
func (c *Connection) Raw() *Raw { return c.raw }

// Objects returns the cheapest way to send a request about objects.
func (c *Connection) Objects() Objects {
	if c.raw == nil {
		return viaClient{c.Client()}
	}
	return c.raw
}

// Mapper returns the client's mapper.
func (c *Connection) Mapper() meta.RESTMapper { return c.Client().RESTMapper() }

// Resources asks the server for the resources of a group version. It returns nil if it cannot ask.
func (c *Connection) Resources(version schema.GroupVersion) (*metav1.APIResourceList, error) {
	if c.discovery == nil {
		return nil, nil
	}
	return c.discovery.ServerResourcesForGroupVersion(version.String())
}

// Describe asks the server for its version and all its resources. It returns zero values if it cannot ask.
// A group whose API service is down is left out.
func (c *Connection) Describe() (version string, resources []*metav1.APIResourceList, err error) {
	if c.discovery == nil {
		return "", nil, nil
	}
	info, err := c.discovery.ServerVersion()
	if err != nil {
		return "", nil, err
	}
	if _, resources, err = c.discovery.ServerGroupsAndResources(); discovery.IsGroupDiscoveryFailedError(err) {
		err = nil
	}
	return info.GitVersion, resources, err
}

// Reset replaces the client, since neither controller-runtime's client nor its mapper can forget a kind.
// The HTTP connections stay.
func (c *Connection) Reset() {
	if c.newClient == nil {
		meta.MaybeResetRESTMapper(c.Mapper())
	} else if next, err := c.newClient(nil); err == nil { // The same arguments have worked before.
		c.client.Store(&next)
		c.raw.endpoints.Clear()
	}
}
