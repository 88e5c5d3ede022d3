package conformance

import (
	"net/http"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// transport lies between a process's tap and the server.
type transport struct {
	next http.RoundTripper
	// applied is told the body of each server-side apply that is no dry run.
	applied func(*unstructured.Unstructured)
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Header.Get("Content-Type") == string(types.ApplyPatchType) && !req.URL.Query().Has("dryRun") && req.GetBody != nil {
		body, err := req.GetBody()
		if err != nil {
			return nil, err
		}
		defer body.Close()
		if u := (&unstructured.Unstructured{}); yaml.NewYAMLOrJSONDecoder(body, 1).Decode(u) == nil {
			t.applied(u)
		}
	}
	return t.next.RoundTrip(req)
}

// WrappedRoundTripper lets client-go reach the connections underneath.
func (t transport) WrappedRoundTripper() http.RoundTripper { return t.next }
