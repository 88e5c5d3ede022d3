package deploytest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Request is a request that passed a [Tap].
type Request struct {
	// Method is the HTTP method. A server-side apply is a PATCH.
	Method string
	// Path is the URL's path, without the query.
	Path string
	// Watch tells a watch from a list, which has the same method and path.
	Watch bool
	// DryRun is set if the server was told to store nothing.
	DryRun bool
}

// IsWrite reports whether the request asks to change stored state. Dry runs and
// reviews of access or identity do not.
func (r Request) IsWrite() bool {
	switch r.Method {
	case http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete:
		review := strings.Contains(r.Path, "/apis/authorization.k8s.io/") || strings.Contains(r.Path, "/apis/authentication.k8s.io/")
		return !r.DryRun && !review
	default:
		return false
	}
}

// String returns the method and path, followed by "(watch)" or "(dry run)" where true.
func (r Request) String() string {
	s := r.Method + " " + r.Path
	if r.Watch {
		s += " (watch)"
	}
	if r.DryRun {
		s += " (dry run)"
	}
	return s
}

func describe(req *http.Request) Request {
	query := req.URL.Query()
	watch, _ := strconv.ParseBool(query.Get("watch"))
	return Request{Method: req.Method, Path: req.URL.Path, Watch: watch, DryRun: query.Has("dryRun") || isDryRunDelete(req)}
}

// isDryRunDelete looks in the body, where a delete carries its options.
func isDryRunDelete(req *http.Request) bool {
	if req.Method != http.MethodDelete || req.GetBody == nil {
		return false
	}
	body, err := req.GetBody()
	if err != nil {
		return false
	}
	defer body.Close()
	data, err := io.ReadAll(body)
	if err != nil {
		return false
	}
	var opts metav1.DeleteOptions
	if message, isProtobuf := bytes.CutPrefix(data, []byte("k8s\x00")); isProtobuf {
		var envelope runtime.Unknown
		return envelope.Unmarshal(message) == nil && opts.Unmarshal(envelope.Raw) == nil && len(opts.DryRun) > 0
	}
	return json.Unmarshal(data, &opts) == nil && len(opts.DryRun) > 0
}
