package restic

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
)

// Repository says where snapshots are stored, and how to open them. It has either S3 or Volume.
type Repository struct {
	S3 *S3
	// Volume is mounted into each container that uses the repository.
	Volume *corev1.VolumeSource
	// Path is the repository's directory: in the bucket, below the prefix, or on the volume. It is required
	// everywhere but in [Values].
	Path string
	// Password is what the repository is encrypted with.
	Password SecretKey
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
func DefaultPath(namespace, name string) string {
	return strings.ToUpper(namespace) + "-" + strings.ToLower(name)
}

// Location returns the repository as restic's RESTIC_REPOSITORY names it inside a container.
func (r Repository) Location() string {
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
}

func (r *Repository) credentials() []credential {
	all := []credential{{"RESTIC_PASSWORD", "Repository.Password", r.Password}}
	if s3 := r.S3; s3 != nil && cmp.Or(s3.AccessKeyID, s3.SecretAccessKey) != (SecretKey{}) {
		all = append(all,
			credential{"AWS_ACCESS_KEY_ID", "Repository.S3.AccessKeyID", s3.AccessKeyID},
			credential{"AWS_SECRET_ACCESS_KEY", "Repository.S3.SecretAccessKey", s3.SecretAccessKey},
		)
	}
	return all
}

func (r *Repository) env() []corev1.EnvVar {
	env := []corev1.EnvVar{{Name: "RESTIC_REPOSITORY", Value: literal(r.Location())}}
	for _, c := range r.credentials() {
		env = append(env, corev1.EnvVar{Name: c.variable, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: c.Name}, Key: c.Key},
		}})
	}
	if r.S3 != nil && r.S3.Region != "" {
		env = append(env, corev1.EnvVar{Name: "AWS_DEFAULT_REGION", Value: literal(r.S3.Region)})
	}
	return env
}

// check leaves it to the caller whether Path may be empty.
func (r *Repository) check() error {
	if (r.S3 == nil) == (r.Volume == nil) {
		return component.Invalid("Repository", "must have either S3 or Volume")
	}
	err := checkDirectory("Repository.Path", r.Path)
	if r.S3 != nil {
		err = cmp.Or(err, r.S3.check())
	} else if *r.Volume == (corev1.VolumeSource{}) {
		// The server would make it an emptyDir, and the backups would go with the pod.
		return component.Invalid("Repository.Volume", "must have a source")
	}
	for _, c := range r.credentials() {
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

// literal keeps the kubelet from expanding $(NAME) in an argument or a variable.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }
