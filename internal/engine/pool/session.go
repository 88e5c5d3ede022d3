package pool

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authentication "k8s.io/client-go/kubernetes/typed/authentication/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"

	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/connection"
)

// session is one identity at one server. It has a cache of its own, since a cache asks nobody for permission.
type session struct {
	cluster *cluster.Cluster
	tokens  tokens
	stop    context.CancelFunc
	// holds is guarded by the pool's lock.
	holds int
}

// newSession sends no request. A nil access stands for the hub's own.
func (p *Pool) newSession(s *server, a *Access, user string) (*session, error) {
	result := &session{}
	config, client, err := p.clientOf(s, a, user, &result.tokens)
	if err != nil {
		return nil, err
	}
	conn, err := connection.New(config, client, p.hub.Scheme, nil)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(p.lifetime)
	if result.stop = stop; !p.hub.Capabilities.Watch {
		result.cluster = cluster.Direct(conn, p.hub.Options)
		return result, nil
	}
	if result.cluster, err = cluster.Watching(ctx, conn, p.hub.Options, p.log.WithValues("server", config.Host, "user", user)); err != nil {
		stop()
		return nil, err
	}
	result.cluster.Cache.SubscribeAll(p.hub.Cache.Enqueue)
	return result, nil
}

func (p *Pool) clientOf(s *server, a *Access, user string, t *tokens) (*rest.Config, *http.Client, error) {
	if a == nil {
		config, own := p.hub.Connection.HTTP()
		if config == nil {
			return nil, nil, errCannotImpersonate
		}
		// A wrapper within the hub's own leaves these headers alone.
		return config, &http.Client{Transport: transport.NewImpersonatingRoundTripper(transport.ImpersonationConfig{UserName: user}, cmp.Or(own.Transport, http.DefaultTransport))}, nil
	}
	config := rest.CopyConfig(a.config)
	if user != "" {
		config.Impersonate = rest.ImpersonationConfig{UserName: user}
	}
	client, err := clientFor(config, bearer{t, s.transport})
	return config, client, err
}

// identify asks the server whose a token is. What a token says of itself is a tenant's word.
func identify(ctx context.Context, s *server, a *Access) (string, error) {
	if a == nil || a.token == "" {
		return "", nil
	}
	config := rest.CopyConfig(a.config)
	config.BearerToken, config.Impersonate = a.token, rest.ImpersonationConfig{}
	httpClient, err := clientFor(config, s.transport)
	if err != nil {
		return "", err
	}
	client, err := authentication.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return "", err
	}
	review, err := client.SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || err == nil && review.Status.UserInfo.Username == "" {
		return digest(a.token), nil
	} else if err != nil {
		return "", err
	}
	user := review.Status.UserInfo
	// These name the token and the pod that it is bound to. Other extras, such as scopes, may narrow the rights.
	maps.DeleteFunc(user.Extra, func(key string, _ authenticationv1.ExtraValue) bool {
		return strings.HasPrefix(key, "authentication.kubernetes.io/")
	})
	return digest(user.Username, user.UID, slices.Sorted(slices.Values(user.Groups)), user.Extra), nil
}
