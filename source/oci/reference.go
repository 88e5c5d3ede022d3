package oci

import (
	"cmp"
	"io/fs"
	"regexp"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/deploykit/deploykit/component"
)

const scheme = "oci://"

var (
	referenceParts = regexp.MustCompile(`^([^@/\s]+/[^@:]+)(?::(\w[\w.+-]{0,127}))?(?:@(sha256:[0-9a-f]{64}))?$`)
	validDigest    = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
	versionTag     = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-_]|$)`)
)

// reference has a tag, a digest or both, unless it is invalid.
type reference struct {
	repository  name.Repository
	tag, digest string
}

func parseReference(text string, plainHTTP bool) (reference, error) {
	options := []name.Option{name.StrictValidation}
	if plainHTTP {
		options = append(options, name.Insecure)
	}
	if parts := referenceParts.FindStringSubmatch(strings.TrimPrefix(strings.TrimSpace(text), scheme)); parts != nil && parts[2]+parts[3] != "" {
		if repository, err := name.NewRepository(parts[1], options...); err == nil && fs.ValidPath(parts[1]) {
			return reference{repository: repository, tag: asTag(parts[2]), digest: parts[3]}, nil
		}
	}
	// The text is not quoted, since a mistaken one may have a password before the host.
	return reference{}, component.Invalid("Reference", "must be like oci://registry.example.com/repository:tag, "+
		"with the repository in lower case, and with a tag or @sha256: and 64 hexadecimal digits")
}

// asTag spells a version as Helm does in a registry, where a tag cannot have a "+".
func asTag(version string) string { return strings.ReplaceAll(version, "+", "_") }

func (r reference) String() string {
	if r.tag == "" && r.digest == "" {
		return "an invalid reference"
	}
	text := scheme + r.repository.Name()
	if r.tag != "" {
		text += ":" + r.tag
	}
	if r.digest != "" {
		text += "@" + r.digest
	}
	return text
}

// at returns the reference to a pinned digest, which may be "" and may have been written by a tenant.
func (r reference) at(digest string) (reference, error) {
	if digest != "" && (!validDigest.MatchString(digest) || r.digest != "" && r.digest != digest) {
		return r, component.Invalid("Reference", "%s cannot have the digest %.80q", r, digest)
	}
	r.digest = cmp.Or(digest, r.digest)
	return r, nil
}

func (r reference) remote() name.Reference {
	if r.digest != "" {
		return r.repository.Digest(r.digest)
	}
	return r.repository.Tag(r.tag)
}

// checkVersion keeps an edited pin from choosing another version of a chart. The version is nil for anything else.
func (r reference) checkVersion(version *string) error {
	if version == nil || r.digest != "" || !versionTag.MatchString(r.tag) || strings.TrimPrefix(asTag(*version), "v") == strings.TrimPrefix(r.tag, "v") {
		return nil
	}
	return component.Invalid("Reference", "the chart has the version %.64q, which is not its tag: add the digest that you mean to the reference", *version)
}
