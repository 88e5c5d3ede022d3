// Package oci reads an application's image from its registry: the configuration and chosen files, with no
// pod and no container runtime.
//
// Credentials come from the request's pull secrets alone, never from the machine or a cloud provider.
package oci

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"k8s.io/utils/lru"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pullsecrets"
)

const (
	defaultTimeout   = 5 * time.Minute
	defaultCacheSize = 256
	maxConfigBytes   = 4 << 20
)

// Options configures a [Reader].
type Options struct {
	// Timeout limits the reading of one image, all of whose layers are downloaded. The default is five minutes.
	Timeout time.Duration
	// Architecture chooses among the Linux images of an index. The default is this program's.
	Architecture string
	// CacheSize is how many images are remembered. The default is 256.
	CacheSize int
	// Transport carries the requests. Set it to trust a private certificate authority.
	Transport http.RoundTripper
}

// Reader is an [app.ImageReader]. It is safe for concurrent use.
//
// It asks for a tag's digest once, and so does not notice a tag that moves. Registries on loopback or a
// private IPv4 address may use plain HTTP.
type Reader struct {
	options Options
	// digests is keyed by credentials too, so that nobody reads from the cache what the registry would refuse them.
	digests, contents *lru.Cache
}

// NewReader returns a reader with an empty cache.
func NewReader(opts Options) *Reader {
	opts.Timeout, opts.Architecture = cmp.Or(opts.Timeout, defaultTimeout), cmp.Or(opts.Architecture, runtime.GOARCH)
	if opts.Transport == nil {
		opts.Transport = remote.DefaultTransport
	}
	size := cmp.Or(max(opts.CacheSize, 0), defaultCacheSize)
	return &Reader{options: opts, digests: lru.New(size), contents: lru.New(size)}
}

// ReadImage reads up to 1000 files, of 8 MiB in all. A registry's refusal is an [app.RegistryError].
func (r *Reader) ReadImage(ctx context.Context, request app.ImageRequest) (*app.Image, error) {
	access := names.Digest(request.Reference, string(bytes.Join(request.PullSecrets, []byte{0})))
	if digest, known := r.digests.Get(access); known {
		if content := r.cached(digest, request); content != nil {
			return content, nil
		}
	}

	ctx, cancel := context.WithTimeout(ctx, r.options.Timeout)
	defer cancel()
	digest, content, err := r.download(ctx, request)
	if err != nil {
		return nil, explain("image "+request.Reference, err)
	}
	r.digests.Add(access, digest)
	r.contents.Add(contentKey(digest, request), content)
	return content, nil
}

// explain tells the registry's refusal from that of a blob store, which says nothing about credentials and
// may pass with the next link.
func explain(subject string, err error) error {
	refusal, ok := errors.AsType[*transport.Error](err)
	switch {
	case !ok:
		return fmt.Errorf("%s: %w", subject, err)
	case isRedirectedBlob(refusal.Request):
		// Without the link, whose query is a credential.
		return fmt.Errorf("%s: the blob store %s, to which the registry redirects, has answered %d %s",
			subject, refusal.Request.URL.Host, refusal.StatusCode, http.StatusText(refusal.StatusCode))
	default:
		return &app.RegistryError{Subject: subject, StatusCode: refusal.StatusCode}
	}
}

func isRedirectedBlob(request *http.Request) bool {
	first := request
	for first != nil && first.Response != nil {
		first = first.Response.Request
	}
	return first != request && first != nil && path.Base(path.Dir(first.URL.Path)) == "blobs"
}

func contentKey(digest any, request app.ImageRequest) string {
	return fmt.Sprint(digest) + "\x00" + strings.Join(request.Paths, "\x00")
}

func (r *Reader) cached(digest any, request app.ImageRequest) *app.Image {
	value, _ := r.contents.Get(contentKey(digest, request))
	content, _ := value.(*app.Image)
	return content
}

func (r *Reader) download(ctx context.Context, request app.ImageRequest) (v1.Hash, *app.Image, error) {
	image, err := r.open(ctx, request)
	if err != nil {
		return v1.Hash{}, nil, err
	}
	digest, err := image.Digest()
	if err != nil {
		return digest, nil, err
	}
	if content := r.cached(digest, request); content != nil {
		return digest, content, nil
	}
	content, err := readConfig(image)
	if err == nil {
		content.Files, err = readFiles(image, request.Paths, maxLinkDepth)
	}
	return digest, content, err
}

// open tries each credential that matches, as the kubelet does.
func (r *Reader) open(ctx context.Context, request app.ImageRequest) (v1.Image, error) {
	reference, err := name.ParseReference(request.Reference)
	if err != nil {
		return nil, component.Terminal(err)
	}
	credentials, err := pullsecrets.Match[authn.AuthConfig](request.PullSecrets, reference.Context().RegistryStr(), reference.Context().RepositoryStr())
	if err != nil {
		return nil, err
	}
	if len(credentials) == 0 {
		credentials = []authn.AuthConfig{{}} // Anonymous.
	}
	var image v1.Image
	for _, credential := range credentials {
		image, err = remote.Image(reference, remote.WithContext(ctx), remote.WithAuth(authn.FromConfig(credential)), remote.WithTransport(r.options.Transport),
			remote.WithPlatform(v1.Platform{OS: "linux", Architecture: r.options.Architecture}),
			// The caller retries, and can do so without holding up a reconcile.
			remote.WithRetryBackoff(remote.Backoff{Steps: 1}))
		if refusal, ok := errors.AsType[*transport.Error](err); !ok || refusal.Temporary() {
			break
		}
	}
	return image, err
}

func readConfig(image v1.Image) (*app.Image, error) {
	manifest, err := image.Manifest()
	if err != nil {
		return nil, err
	}
	if size := manifest.Config.Size; size < 0 || size > maxConfigBytes {
		return nil, component.Terminal(fmt.Errorf("the image's configuration is larger than the limit of %d MiB", maxConfigBytes>>20))
	}
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return &app.Image{ExposedPorts: slices.Sorted(maps.Keys(file.Config.ExposedPorts)), Env: file.Config.Env, Labels: file.Config.Labels}, nil
}
