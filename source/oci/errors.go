package oci

import (
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// query matches the part of a link to a blob store that is a credential.
var query = regexp.MustCompile(`\?[^\s"]*`)

// notFoundError says that the registry itself lacks a manifest or a layer.
type notFoundError struct{}

func (notFoundError) Error() string { return "the registry does not have it (404 Not Found)" }
func (notFoundError) Unwrap() error { return fs.ErrNotExist }

// explain names the cause of a failed request. It neither wraps the client's error nor quotes the body of an answer,
// since both can hold credentials.
func explain(err error, a *access) error {
	if refusal, isRefusal := errors.AsType[*transport.Error](err); isRefusal && refusal.Request != nil {
		return explainRefusal(refusal, a)
	}
	if request, isRequest := errors.AsType[*url.Error](err); isRequest {
		err = request.Err
	}
	cause, _, _ := strings.Cut(err.Error(), "\n") // A token server's answer follows on the next line.
	cause = fmt.Sprintf("%.300s", query.ReplaceAllString(cause, ""))
	if _, isUnknown := errors.AsType[x509.UnknownAuthorityError](err); isUnknown {
		cause += ": set CA or CASecret"
	} else if errors.Is(err, http.ErrSchemeMismatch) {
		cause += ": set PlainHTTP to allow that"
	}
	return errors.New("the download has failed: " + cause)
}

func explainRefusal(refusal *transport.Error, a *access) error {
	status, address := refusal.StatusCode, refusal.Request.URL
	answer := fmt.Sprintf("%s has answered %d %s", address.Host, status, http.StatusText(status))
	kind, isRedirected := path.Base(path.Dir(address.Path)), refusal.Request.Response != nil
	switch {
	case status == http.StatusNotFound && !isRedirected && (kind == "manifests" || kind == "blobs"):
		return notFoundError{}
	case isRedirected:
		return errors.New(answer + " after a redirect")
	case status != http.StatusUnauthorized && status != http.StatusForbidden:
		return errors.New(answer)
	case len(a.Credentials) == 0:
		return errors.New(answer + ", and PullSecrets has no entry for the repository")
	default:
		return errors.New(answer + " to the credentials in PullSecrets")
	}
}
