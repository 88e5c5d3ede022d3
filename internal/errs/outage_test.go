package errs_test

import (
	"errors"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/errs"
)

func TestIs(t *testing.T) {
	_, missingFile := os.ReadFile(filepath.Join(t.TempDir(), "absent"))
	for reason, c := range map[string]struct {
		err  error
		want bool
	}{
		"a refused connection":   {&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}, true},
		"a lost reply":           {&url.Error{Op: "Get", Err: io.ErrUnexpectedEOF}, true},
		"an overloaded server":   {apierrors.NewTooManyRequests("", 1), true},
		"a malformed URL":        {&url.Error{Op: "parse", Err: errors.New("invalid port")}, false},
		"a missing file":         {missingFile, false},
		"expired credentials":    {apierrors.NewUnauthorized(""), false},
		"a 500 that is terminal": {component.Terminal(apierrors.NewInternalError(io.EOF)), false},
	} {
		assert.Equal(t, c.want, errs.IsOutage(c.err), reason)
	}
}
