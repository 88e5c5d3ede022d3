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
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Connection is safe for concurrent use.
type Connection struct {
	client atomic.Pointer[client.Client]
	// newClient and discovery are nil for a client that the user has made.
	newClient func(meta.RESTMapper) (client.Client, error)
	discovery discovery.DiscoveryInterface
}

// New returns a connection whose client can watch. A nil mapper is replaced by one that asks the server.
func New(cfg *rest.Config, httpClient *http.Client, scheme *runtime.Scheme, mapper meta.RESTMapper) (*Connection, error) {
	cfg = rest.CopyConfig(cfg)
	cfg.QPS = cmp.Or(cfg.QPS, -1)
	c := &Connection{newClient: func(mapper meta.RESTMapper) (client.Client, error) {
		return client.NewWithWatch(cfg, client.Options{HTTPClient: httpClient, Scheme: scheme, Mapper: mapper})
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
	}
}
