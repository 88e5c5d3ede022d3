package restic

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/pods"
)

// Repository says where snapshots are stored, and how to open them. It has one of S3, Backend and Volume.
type Repository struct {
	S3 *S3
	// Backend is any other storage.
	Backend *Backend
	// Volume is mounted into each container that uses the repository.
	Volume *corev1.VolumeSource
	// Path is the repository's directory: in the bucket, below the prefix, or on the volume. It is required
	// everywhere but in [Values].
	Path string
	// Password is what the repository is encrypted with.
	Password SecretKey
	// CA has the PEM certificates of a private CA. restic then trusts no other.
	CA SecretKey
}

// S3 is a bucket on any server that speaks Amazon's protocol.
type S3 struct {
	// Scheme is "https", the default, or "http".
	Scheme string
	// Endpoint is a host, with a port if need be.
	Endpoint string
	Bucket   string
	// Prefix is a directory in the bucket. Region is needed by few servers.
	Prefix, Region string
	// Without AccessKeyID and SecretAccessKey, restic uses the cloud identity of its pod.
	AccessKeyID, SecretAccessKey SecretKey
}

// SecretKey names a value in a Secret in the pod's namespace. The value itself is never put in a pod spec.
type SecretKey struct {
	Name, Key string
}

// DefaultPath returns "<NAMESPACE>-<name>": the namespace in upper case, and the name in lower case.
// That is where the formol operator keeps the repository of a configuration.
//
// A name that begins with a number and a dash follows an underscore instead. Otherwise "2-db" in the namespace
// "team" would get the path of "db" in "team-2".
func DefaultPath(namespace, name string) string {
	separator := "-"
	if caselessStart.MatchString(name) {
		separator = "_"
	}
	return strings.ToUpper(namespace) + separator + strings.ToLower(name)
}

var caselessStart = regexp.MustCompile(`^[0-9]*-`)

// Location returns the repository as restic's RESTIC_REPOSITORY names it inside a container.
func (r Repository) Location() string {
	if r.Backend != nil {
		return r.Backend.location(r.Path)
	}
	if r.S3 == nil {
		return path.Join(repositoryDirectory, r.Path)
	}
	address := url.URL{Scheme: cmp.Or(r.S3.Scheme, "https"), Host: r.S3.Endpoint, Path: path.Join("/", r.S3.Bucket, r.S3.Prefix, r.Path)}
	return "s3:" + address.String()
}

// credential is a variable whose value comes from a Secret.
type credential struct {
	variable, field string
	SecretKey
	// asFile mounts the value, and gives the variable its path.
	asFile bool
}

func (r *Repository) credentials() []credential {
	all := []credential{{variable: "RESTIC_PASSWORD", field: "Repository.Password", SecretKey: r.Password}}
	if s3 := r.S3; s3 != nil && cmp.Or(s3.AccessKeyID, s3.SecretAccessKey) != (SecretKey{}) {
		all = append(all,
			credential{variable: "AWS_ACCESS_KEY_ID", field: "Repository.S3.AccessKeyID", SecretKey: s3.AccessKeyID},
			credential{variable: "AWS_SECRET_ACCESS_KEY", field: "Repository.S3.SecretAccessKey", SecretKey: s3.SecretAccessKey},
		)
	}
	if r.Backend != nil {
		all = append(all, r.Backend.credentials()...)
	}
	if r.CA != (SecretKey{}) {
		all = append(all, credential{variable: "RESTIC_CACERT", field: "Repository.CA", SecretKey: r.CA, asFile: true})
	}
	return all
}

// files returns the sources of the volume with the credentials that are files, each named as its variable.
func (r *Repository) files() (sources []corev1.VolumeProjection) {
	for _, c := range r.credentials() {
		if c.asFile {
			sources = append(sources, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: c.Name}, Items: []corev1.KeyToPath{{Key: c.Key, Path: c.variable}},
			}})
		}
	}
	return sources
}

func (r *Repository) env() []corev1.EnvVar {
	env := []corev1.EnvVar{{Name: "RESTIC_REPOSITORY", Value: pods.Literal(r.Location())}}
	for _, c := range r.credentials() {
		if c.asFile {
			env = append(env, corev1.EnvVar{Name: c.variable, Value: path.Join(credentialsDirectory, c.variable)})
			continue
		}
		env = append(env, corev1.EnvVar{Name: c.variable, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: c.Name}, Key: c.Key},
		}})
	}
	if r.S3 != nil && r.S3.Region != "" {
		env = append(env, corev1.EnvVar{Name: "AWS_DEFAULT_REGION", Value: pods.Literal(r.S3.Region)})
	}
	return env
}

// check leaves it to the caller whether Path may be empty.
func (r *Repository) check() error {
	err := checkDirectory("Repository.Path", r.Path)
	switch {
	case r.S3 != nil && r.Backend == nil && r.Volume == nil:
		err = cmp.Or(err, r.S3.check())
	case r.S3 == nil && r.Backend != nil && r.Volume == nil:
		err = cmp.Or(err, r.Backend.check())
	case r.S3 != nil || r.Backend != nil || r.Volume == nil:
		return component.Invalid("Repository", "must have either S3 or Volume or Backend")
	case *r.Volume == corev1.VolumeSource{}:
		// The server would make it an emptyDir, and the backups would go with the pod.
		return component.Invalid("Repository.Volume", "must have a source")
	}
	taken := sets.New("RESTIC_REPOSITORY", "RESTIC_CACHE_DIR", "TMPDIR", "POD_NAME", "POD_NAMESPACE")
	for _, c := range r.credentials() {
		if taken.Has(c.variable) {
			return component.Invalid(c.field, "%s is set already", c.variable)
		}
		taken.Insert(c.variable)
		err = cmp.Or(err,
			check.Problems(c.field+".Name", c.Name, validation.IsDNS1123Subdomain(c.Name)),
			check.Problems(c.field+".Key", c.Key, validation.IsConfigMapKey(c.Key)),
		)
	}
	return err
}

var bucketName = regexp.MustCompile(`^[A-Za-z0-9][-A-Za-z0-9._:]*$`)

func (s *S3) check() error {
	switch address, err := url.Parse("//" + s.Endpoint); {
	case !slices.Contains([]string{"", "http", "https"}, s.Scheme):
		return component.Invalid("Repository.S3.Scheme", "%q is not http or https", s.Scheme)
	case err != nil || address.Hostname() == "" || address.Host != s.Endpoint:
		// The value is not quoted, as it may be a URL with a password in it.
		return component.Invalid("Repository.S3.Endpoint", "must be a host or host:port, with no scheme, user or path")
	case !bucketName.MatchString(s.Bucket):
		return component.Invalid("Repository.S3.Bucket", "%q is not the name of a bucket; a directory in it goes into Prefix", s.Bucket)
	default:
		return checkDirectory("Repository.S3.Prefix", s.Prefix)
	}
}

func checkDirectory(field, directory string) error {
	if slices.Contains(strings.Split(directory, "/"), "..") {
		return component.Invalid(field, `%q must not have ".." in it`, directory)
	}
	return nil
}
