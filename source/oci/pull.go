package oci

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/deploykit/deploykit/internal/sized"
)

// artifacts is shared by all owners in the process. Its keys come from [access.cacheKey].
var artifacts = sized.New[string, *artifact](maxCachedBytes)

// pull asks the registry for the manifest, and downloads the archive unless the cache has it.
func pull(ctx context.Context, a *access, wanted reference) (*artifact, error) {
	conn, err := connect(a)
	if err != nil {
		return nil, err
	}
	defer conn.CloseIdleConnections()
	puller, manifest, err := getManifest(ctx, conn, a.Credentials, wanted.remote())
	if err != nil {
		return nil, err
	}
	digest := manifest.Digest.String()
	if found, isCached := artifacts.Get(a.cacheKey(digest)); isCached {
		return found, nil
	}
	layer, isChart, err := chooseLayer(manifest)
	if err != nil {
		return nil, err
	}
	conn.maxBody.Store(maxArchiveBytes)
	archive, err := getLayer(ctx, puller, wanted.repository, layer)
	if err != nil {
		return nil, err
	}
	found, err := newArtifact(digest, archive, isChart)
	if err == nil {
		artifacts.Add(a.cacheKey(digest), found, found.size)
	}
	return found, err
}

// getManifest tries each credential, as the kubelet does. The client verifies the manifest against a digest.
func getManifest(ctx context.Context, conn *connection, credentials []authn.AuthConfig, ref name.Reference) (puller *remote.Puller, manifest *remote.Descriptor, err error) {
	if len(credentials) == 0 {
		credentials = []authn.AuthConfig{{}} // Anonymous.
	}
	for _, credential := range credentials {
		// The caller retries, and can do so without holding up a reconcile.
		puller, err = remote.NewPuller(remote.WithAuth(authn.FromConfig(credential)), remote.WithTransport(conn), remote.WithRetryBackoff(remote.Backoff{Steps: 1}))
		if err == nil {
			manifest, err = puller.Get(ctx, ref)
		}
		if refusal, isRefusal := errors.AsType[*transport.Error](err); !isRefusal || refusal.Temporary() {
			break
		}
	}
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		err = errManifestTooLarge
	}
	return puller, manifest, err
}

// getLayer verifies the digest, so nothing is unpacked that the manifest does not name. It follows none of the layer's URLs.
func getLayer(ctx context.Context, puller *remote.Puller, repository name.Repository, layer v1.Descriptor) ([]byte, error) {
	blob, err := puller.Layer(ctx, repository.Digest(layer.Digest.String()))
	if err != nil {
		return nil, err
	}
	content, err := blob.Compressed()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	archive, err := io.ReadAll(content)
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		err = errArchiveTooLarge
	}
	return archive, err
}
