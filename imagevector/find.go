package imagevector

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

var (
	defaultArchitectures = []string{"amd64", "arm64"}
	// Gardener looks only at how a range begins, so "1.2.3 - 1.4.0" counts as exact too.
	exactRange = regexp.MustCompile(`^(=|v?\d+(\.\d+){2})`)
)

// Query narrows down an image. A version that is empty fits every entry, and a suffix such as -rc1 is dropped.
type Query struct {
	// RuntimeVersion is the Kubernetes version of the cluster that runs the image.
	RuntimeVersion string
	// TargetVersion is that of the cluster that it works on. It is also the tag of an entry that has none.
	TargetVersion string
	// Architecture is amd64 by default.
	Architecture string
}

// Find returns the most specific image of that name that fits the query, and of equals the first.
// An exact version is more specific than a range, and that more than none.
func (v Vector) Find(name string, q Query) (Image, error) {
	q.Architecture = cmp.Or(q.Architecture, defaultArchitectures[0])
	var best Image
	bestScore, candidates := misfit, 0
	for i := range v.entries {
		e := &v.entries[i]
		if e.Name != name {
			continue
		}
		candidates++
		score, err := e.score(q)
		if err != nil {
			return Image{}, errorf("%s: %w", name, err)
		}
		if score > bestScore {
			best, bestScore = e.Image, score
		}
	}
	switch {
	case candidates == 0:
		return Image{}, errorf("%w is called %q", ErrNotFound, name)
	case bestScore == misfit:
		return Image{}, errorf("%w called %q fits %+v", ErrNotFound, name, q)
	case best.Ref == "" && best.Tag == "" && q.TargetVersion != "":
		best.Tag = "v" + strings.TrimLeft(q.TargetVersion, "v")
	}
	best.Version = cmp.Or(best.Version, best.Tag)
	return best, nil
}

// misfit is the score of what does not fit.
const misfit = -1

func (e *entry) score(q Query) (int, error) {
	runtime, err := e.runtime.score("RuntimeVersion", q.RuntimeVersion)
	if runtime == misfit {
		return misfit, err
	}
	target, err := e.target.score("TargetVersion", q.TargetVersion)
	if target == misfit {
		return misfit, err
	}
	architectures := e.architectures
	if architectures == nil {
		architectures = defaultArchitectures
	}
	switch {
	case !slices.Contains(architectures, q.Architecture):
		return misfit, nil
	case len(architectures) == 1:
		return runtime + target + 2, nil
	default:
		return runtime + target + 1, nil
	}
}

// versionRange is open if text is empty.
type versionRange struct {
	text        string
	constraints *semver.Constraints
}

func (r versionRange) score(field, version string) (int, error) {
	if r.text == "" || version == "" {
		return 0, nil
	}
	release := version
	if i := strings.IndexAny(version, "-+~"); i >= 0 {
		release = version[:i]
	}
	parsed, err := semver.NewVersion(strings.TrimLeft(release, "v"))
	switch {
	case err != nil:
		return misfit, fmt.Errorf("%s %q: %w", field, version, err)
	case !r.constraints.Check(parsed):
		return misfit, nil
	case exactRange.MatchString(r.text):
		return 2, nil
	default:
		return 1, nil
	}
}
