package helm

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/sources"
	"github.com/deploykit/deploykit/kube"
)

// source is the chart's files.
type source struct {
	render.Source
	// fetched is zero unless they come from Values.Source.
	fetched sources.Fetched
}

// readSource takes the handle of the state, which has the pin.
func (c *Chart) readSource(ctx context.Context, h *kube.Handle) (s source, err error) {
	switch v := &c.values; {
	case v.Source != nil:
		s.fetched, err = sources.Fetch(ctx, h, v.Source, names.Digest(string(c.encodedValues)))
		s.Source = render.FromFetched(s.fetched.Files, s.fetched.Digest)
		return s, err
	case v.Chart != nil:
		s.Source, err = render.FromFS(v.Chart)
	default:
		s.Source, err = render.FromArchive(v.Archive)
	}
	if err != nil {
		return s, component.Invalid("Chart", "%w", err)
	}
	return s, nil
}

func (c *Chart) changeOf(s source) string {
	return names.Digest(s.Digest, string(c.encodedValues))[:16]
}
