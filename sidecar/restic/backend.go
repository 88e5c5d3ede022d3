package restic

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
)

// Backend is any remote storage that restic supports.
type Backend struct {
	// URL is in restic's notation, such as "rest:https://backups.example.com/team", "azure:container:/" or
	// "gs:bucket:/team". The repository's Path is appended. It must not hold a password: use Env.
	URL string
	// Env has credentials by the names of their variables, such as RESTIC_REST_PASSWORD or AZURE_ACCOUNT_KEY.
	Env map[string]SecretKey
	// Files are mounted, and each variable gets the path of its file, as GOOGLE_APPLICATION_CREDENTIALS needs.
	Files map[string]SecretKey
}

var (
	backendURL      = regexp.MustCompile(`^(azure|b2|gs|rclone|rest|s3|sftp|swift):\S`)
	urlWithPassword = regexp.MustCompile(`//[^/@]*:[^/]*@`)
	// bareContainer lacks the colon that restic wants between a container and a path.
	bareContainer = regexp.MustCompile(`^(azure|b2|gs|rclone|swift):[^:]*$`)
)

func (b *Backend) location(path string) string {
	base := strings.TrimRight(b.URL, "/")
	if bareContainer.MatchString(base) {
		base += ":"
	}
	// After the colon of these two, a slash would lead from the home directory to the root.
	if strings.HasSuffix(base, ":") && !strings.HasSuffix(b.URL, ":/") && (strings.HasPrefix(base, "rclone:") || strings.HasPrefix(base, "sftp:")) {
		return base + strings.TrimLeft(path, "/")
	}
	return base + "/" + strings.TrimLeft(path, "/")
}

func (b *Backend) credentials() (all []credential) {
	for _, variable := range slices.Sorted(maps.Keys(b.Env)) {
		all = append(all, credential{variable: variable, field: "Repository.Backend.Env[" + variable + "]", SecretKey: b.Env[variable]})
	}
	for _, variable := range slices.Sorted(maps.Keys(b.Files)) {
		all = append(all, credential{variable: variable, field: "Repository.Backend.Files[" + variable + "]", SecretKey: b.Files[variable], asFile: true})
	}
	return all
}

// check never quotes the URL, which may have a password in it.
func (b *Backend) check() (err error) {
	switch {
	case !backendURL.MatchString(b.URL):
		return component.Invalid("Repository.Backend.URL", "must start with azure:, b2:, gs:, rclone:, rest:, s3:, sftp: or swift:; for a directory, use Volume")
	case urlWithPassword.MatchString(b.URL):
		return component.Invalid("Repository.Backend.URL", "must not hold a password, which the pod's spec would show: use Env")
	}
	for _, c := range b.credentials() {
		err = cmp.Or(err, check.Problems(c.field, c.variable, validation.IsCIdentifier(c.variable)))
	}
	return err
}
