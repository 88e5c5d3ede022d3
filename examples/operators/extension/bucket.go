package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/deploykit/deploykit/backupentry"
)

// errorCodes are Gardener's codes for S3's.
var errorCodes = map[string]v1beta1.ErrorCode{
	"InvalidAccessKeyId":    v1beta1.ErrorInfraUnauthenticated,
	"SignatureDoesNotMatch": v1beta1.ErrorInfraUnauthenticated,
	"AccessDenied":          v1beta1.ErrorInfraUnauthorized,
	"NoSuchBucket":          v1beta1.ErrorRetryableInfraDependencies,
}

type bucket struct {
	name   string
	client *minio.Client
}

// openBucket uses what the Secret has and nothing else: not the environment, nor the machine's identity.
func openBucket(name, region string, secret map[string][]byte) (*bucket, error) {
	value := func(key string) string { return strings.TrimSpace(string(secret[key])) }
	for _, key := range []string{"endpoint", "accessKeyID", "secretAccessKey"} {
		if value(key) == "" {
			return nil, backupentry.WithCodes(fmt.Errorf("key %s is missing", key), v1beta1.ErrorConfigurationProblem)
		}
	}
	// The libraries' errors would quote the Secret.
	badEndpoint := backupentry.WithCodes(errors.New("key endpoint must have the form https://host[:port]"), v1beta1.ErrorConfigurationProblem)
	endpoint, err := url.Parse(value("endpoint"))
	if err != nil || endpoint.Scheme != "https" && endpoint.Scheme != "http" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, badEndpoint
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(value("accessKeyID"), value("secretAccessKey"), ""),
		Secure: endpoint.Scheme == "https",
		Region: cmp.Or(value("region"), region),
		// The controller retries, and says so in the status meanwhile.
		MaxRetries: 1,
	})
	if err != nil {
		return nil, badEndpoint
	}
	return &bucket{name: name, client: client}, nil
}

// check lists a key, since the answer to a HEAD request has no body that could say what is wrong.
func (b *bucket) check(ctx context.Context) error {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{MaxKeys: 1}) {
		return b.explain(object.Err)
	}
	return ctx.Err()
}

func (b *bucket) removeDirectory(ctx context.Context, directory string) error {
	// Without the slash, this would take in every entry whose name begins alike.
	listing := b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: directory + "/", Recursive: true})
	var listErr error
	results, err := b.client.RemoveObjectsWithIter(ctx, b.name, func(yield func(minio.ObjectInfo) bool) {
		for object := range listing {
			if listErr = object.Err; listErr != nil || !yield(object) {
				return
			}
		}
	}, minio.RemoveObjectsOptions{})
	if err != nil {
		return b.explain(err)
	}
	for result := range results {
		err = cmp.Or(err, result.Err)
	}
	if minio.ToErrorResponse(listErr).Code == "NoSuchBucket" {
		return nil
	}
	// A listing that is cut short by the context just ends.
	return b.explain(cmp.Or(listErr, err, ctx.Err()))
}

func (b *bucket) explain(err error) error {
	if err == nil {
		return nil
	}
	code, known := errorCodes[minio.ToErrorResponse(err).Code]
	if err = fmt.Errorf("bucket %s: %w", b.name, err); known {
		return backupentry.WithCodes(err, code)
	}
	return err
}
