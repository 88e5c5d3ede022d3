package errs

import (
	"context"
	"errors"
	"net"
	"net/url"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// ErrDisconnected says that a connection ended without an error from the server.
var ErrDisconnected = errors.New("the connection to the API server was lost")

// IsOutage reports whether err is transient: the same request may succeed later, with nothing fixed.
func IsOutage(err error) bool {
	var marked interface{ Terminal() bool }
	if errors.As(err, &marked) && marked.Terminal() {
		return false
	}
	return IsNetwork(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err) ||
		apierrors.IsInternalError(err) || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}

// IsNetwork reports whether the server has not answered. It does not ask for net.Error, which the error of a missing file satisfies too.
func IsNetwork(err error) bool {
	request, failed := errors.AsType[*url.Error](err)
	_, socket := errors.AsType[*net.OpError](err)
	_, lookup := errors.AsType[*net.DNSError](err)
	return failed && request.Op != "parse" || socket || lookup ||
		errors.Is(err, ErrDisconnected) || errors.Is(err, context.DeadlineExceeded)
}
