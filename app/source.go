package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
)

const defaultRegistryTimeout = 30 * time.Second

// Source serves descriptors.
type Source interface {
	// Descriptor returns the dogu.json of "<namespace>/<name>". For the zero version it returns the latest.
	Descriptor(ctx context.Context, name string, version Version) ([]byte, error)
}

// Registry is a [Source] on an HTTP server.
type Registry struct {
	// URL is the base of <URL>/dogus/<name>/<version>.
	URL string
	// Static asks for <URL>/<name>/<version>/index.json instead.
	Static bool
	// Username and Password, if set, are sent as basic authentication.
	Username, Password string
	// Timeout limits a request with its reply. The default is 30 seconds.
	Timeout time.Duration
	// Client is by default [http.DefaultClient].
	Client *http.Client
}

// Descriptor makes one request. A reply other than 200 is a [RegistryError].
func (r Registry) Descriptor(ctx context.Context, name string, version Version) ([]byte, error) {
	base, err := url.Parse(r.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		// Not quoted, since it may hold a password.
		return nil, component.Invalid("Registry.URL", "must be an http or https URL")
	}
	if err := descriptor.CheckName("name", name); err != nil {
		return nil, err
	}
	at := base.JoinPath("dogus", name, version.String())
	if r.Static {
		at = base.JoinPath(name, version.String(), "index.json")
	}

	ctx, cancel := context.WithTimeout(ctx, cmp.Or(r.Timeout, defaultRegistryTimeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.String(), nil)
	if err != nil {
		return nil, err
	}
	if r.Username != "" || r.Password != "" {
		request.SetBasicAuth(r.Username, r.Password)
	}
	reply, err := cmp.Or(r.Client, http.DefaultClient).Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return nil, &RegistryError{Subject: at.Redacted(), StatusCode: reply.StatusCode}
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, reply.Body, descriptor.MaxBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, component.Invalid(at.Redacted(), "larger than the limit of %d KiB", descriptor.MaxBytes>>10)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", at.Redacted(), err)
	}
	return data, nil
}

// RegistryError is a refusal by a registry of descriptors or of images.
type RegistryError struct {
	// Subject is the URL or the image that was asked for.
	Subject    string
	StatusCode int
}

func (e *RegistryError) Error() string {
	meaning := "refused the request"
	switch code := e.StatusCode; {
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		meaning = "wants other credentials"
	case code == http.StatusNotFound:
		meaning = "does not have it"
	case code == http.StatusTooManyRequests:
		meaning = "limits the rate of requests"
	case code >= http.StatusInternalServerError:
		meaning = "is failing"
	}
	return fmt.Sprintf("%s: the registry %s (%d %s)", e.Subject, meaning, e.StatusCode, http.StatusText(e.StatusCode))
}

// Terminal is false for a timeout, a rate limit and a server's failure.
func (e *RegistryError) Terminal() bool {
	return e.StatusCode < http.StatusInternalServerError && e.StatusCode != http.StatusTooManyRequests && e.StatusCode != http.StatusRequestTimeout
}
