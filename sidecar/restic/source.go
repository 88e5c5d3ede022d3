package restic

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pods"
)

// The exit codes of a container that fills a volume from a [Source]. Any other is restic's own.
const (
	ExitNoSnapshot           = pods.ExitNoSnapshot
	ExitRepositoryUnreadable = pods.ExitRepositoryUnreadable
	ExitVolumeNotEmpty       = pods.ExitVolumeNotEmpty
)

const fillDirectory = ownDirectory + "/volume"

// Source is the kube.Backup that fills a new volume from a snapshot.
//
// The file ".restic-fill" on the volume remembers that it has been filled.
//
// Image must have "sh", "mkdir", "mv", "rm" and "chmod", as restic's own has. Command must be empty, and Args are further
// flags of "restic restore". The restored files belong to the container's user, unless that is root. So SecurityContext
// is required, except in a pod whose application has a runAsUser.
type Source struct {
	Container
	// Snapshot is an id. The default is the newest snapshot of Host that has files in Directory, and Tag if that is set.
	Snapshot string
	// Host is by default the claim's name, which is also the default of a [Job] that backs the claim up.
	// In a StatefulSet, a dash and the pod's ordinal are appended to a Host that is set.
	Host, Tag string
	// Directory is the snapshot's directory that has the files. The default is where a [Job] has a whole claim.
	// They go to the volume's root, unless the application has this directory on the volume.
	Directory string
	// AllowEmpty lets the volume start empty if the repository has no snapshot of Host. AllowNoRepository also does so
	// if the repository does not exist, which a wrong bucket or path looks like too. A repository that exists and cannot
	// be read is always an error.
	AllowEmpty, AllowNoRepository bool

	// isCarried accepts a snapshot without files, and leaves the volume new then.
	isCarried bool
}

// Pod returns the template of a Job's pod that fills the claim. It fails on a volume that has other files.
func (s Source) Pod(claim string) (corev1.PodTemplateSpec, error) {
	container, volumes, err := s.build("restic", nil)
	if err := cmp.Or(err, s.check(), s.checkUser(nil, nil)); err != nil {
		return corev1.PodTemplateSpec{}, err
	}
	if claim == claimOf(s.Repository.Volume) {
		return corev1.PodTemplateSpec{}, component.Invalid("Repository.Volume", "is the claim that is to be filled")
	}
	volumes = append(volumes, mount(&container, "data", fillDirectory, corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}))
	container.Command = s.command(fillDirectory, pods.Literal(cmp.Or(s.Host, claim)), "refuse")
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever, SecurityContext: s.podSecurity(true), Containers: []corev1.Container{container}, Volumes: volumes,
	}}, nil
}

// AddTo gives the named workload's pod an init container, before all others, that fills a volume or a claim template's claim if
// that is new. It leaves a volume that has files as it is, and needs the repository only for a new one.
func (s Source) AddTo(workload string, pod *corev1.PodSpec, volume string) error {
	container, volumes, err := s.build(names.Label("restic-fill-"+volume, validation.DNS1123LabelMaxLength), pod.Volumes)
	if err := cmp.Or(err, s.check()); err != nil {
		return err
	}
	application := pods.Mounting(pod, volume)
	if application == nil {
		return component.Invalid("Container", "has nothing to fill, since no container of the pod mounts %q", volume)
	}
	target, subPath, err := s.place(application, volume)
	host := s.hostIn(workload, pod, volume, &container)
	if err := cmp.Or(err, s.checkUser(pod, application), check.Required("Host", cmp.Or(host, s.id()))); err != nil {
		return err
	}
	s.runAsApplication(&container, pod, application.Name)
	container.Command = s.command(target, host, "keep")
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume, MountPath: fillDirectory, SubPath: subPath})
	pod.InitContainers = slices.Concat([]corev1.Container{container}, slices.DeleteFunc(slices.Clone(pod.InitContainers), func(c corev1.Container) bool { return c.Name == container.Name }))
	for _, added := range volumes {
		if !slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == added.Name }) {
			pod.Volumes = append(slices.Clip(pod.Volumes), added)
		}
	}
	return nil
}

// id is empty for the newest snapshot.
func (s *Source) id() string { return strings.TrimPrefix(s.Snapshot, "latest") }

var tagName = regexp.MustCompile(`^[^,\s]*$`)

func (s *Source) check() error {
	switch {
	case len(s.Command) > 0:
		return component.Invalid("Command", "must be empty")
	case !tagName.MatchString(s.Tag):
		return component.Invalid("Tag", "%q has a comma or a space", s.Tag)
	case s.id() != "" && (s.AllowEmpty || s.AllowNoRepository || s.Tag != ""):
		return component.Invalid("Snapshot", "names one snapshot, so Tag, AllowEmpty and AllowNoRepository must not be set")
	default:
		return cmp.Or(checkSnapshot("Snapshot", cmp.Or(s.Snapshot, "latest")), checkAbsolute("Directory", cmp.Or(s.Directory, claimDirectory)))
	}
}

// checkUser refuses to guess, since the application could not use files that are another user's.
func (s *Source) checkUser(pod *corev1.PodSpec, application *corev1.Container) error {
	if s.SecurityContext != nil || application != nil && ptr.Deref(pods.User(pod, application), 0) != 0 {
		return nil
	}
	return component.Invalid("SecurityContext", "must name the user who owns the files")
}

func (s *Source) command(target, host, ifNotEmpty string) []string {
	allowed := "none"
	switch {
	case s.isCarried:
		allowed = "unfilled"
	case s.AllowNoRepository:
		allowed = "repository"
	case s.AllowEmpty:
		allowed = "snapshot"
	}
	if s.id() != "" {
		host = ""
	}
	directory := path.Clean(cmp.Or(s.Directory, claimDirectory))
	return shell(fillScript, pods.Literal(target), pods.Literal(directory), cmp.Or(s.id(), "latest"), host, pods.Literal(s.Tag), allowed, ifNotEmpty)
}

// place returns where the files go, so that the application finds them where they were backed up from.
func (s *Source) place(application *corev1.Container, volume string) (target, subPath string, err error) {
	var enclosing corev1.VolumeMount
	target = fillDirectory
	for _, m := range application.VolumeMounts {
		rest, isBelow := strings.CutPrefix(path.Clean(s.Directory)+"/", strings.TrimSuffix(path.Clean(m.MountPath), "/")+"/")
		if m.Name == volume && isBelow && len(m.MountPath) > len(enclosing.MountPath) {
			enclosing, target = m, path.Join(fillDirectory, rest)
		}
	}
	if enclosing.SubPathExpr != "" {
		err = component.Invalid("Directory", "%s is mounted with a subPathExpr: start from a backup of the whole claim", s.Directory)
	}
	return target, enclosing.SubPath, err
}

// hostIn returns the host as the kubelet is to expand it, or "" if the volume gives no default.
func (s *Source) hostIn(workload string, pod *corev1.PodSpec, volume string, container *corev1.Container) string {
	if i := slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == volume }); i >= 0 {
		return pods.Literal(cmp.Or(s.Host, claimOf(&pod.Volumes[i].VolumeSource)))
	}
	// Only a claim template is not among the volumes.
	container.Env = append(container.Env, podField("POD_INDEX", "metadata.labels['"+appsv1.PodIndexLabel+"']"))
	return pods.Literal(cmp.Or(s.Host, volume+"-"+workload)) + "-$(POD_INDEX)"
}
