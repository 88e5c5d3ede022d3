package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Server is what an API server says about itself.
type Server struct {
	// Version is such as v1.34.3.
	Version   string
	Resources []*metav1.APIResourceList
}

// Discover asks the server, which costs a few requests each time. It returns the zero value on a cluster made by
// [FromClient], which has no way to ask.
func (s *Scope) Discover(ctx context.Context) (server Server, err error) {
	if err = ctx.Err(); err == nil {
		server.Version, server.Resources, err = s.cluster.connection.Describe()
	}
	return server, err
}
