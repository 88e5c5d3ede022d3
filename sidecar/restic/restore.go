package restic

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/sidecar"
)

// Restore is a [sidecar.Ensurer] for init containers that restore a snapshot before the application starts.
//
// One request restores each volume once. A file in each path, ".<container>.once", remembers that, so a pod that starts
// again keeps what has been written since. It is a new request if Snapshot, Args or RunKey changes, or if package
// sidecar's component adds the containers anew after they have been withdrawn.
//
// Image must have "sh". Args are further flags of "restic restore", such as --host or --delete.
type Restore struct {
	Container
	// Snapshot is an id, or "latest".
	Snapshot string
	// RunKey asks for another restore when it changes.
	RunKey string
	// From is the application's container, by default the pod's first.
	From string
	// Paths are the directories to restore, each to where it was backed up from. Each must be on a volume.
	Paths []string
}

// Ensure adds an init container for each path, after the pod's own.
func (r Restore) Ensure(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec) error {
	base, volumes, err := r.build("restic-restore", pod.Spec.Volumes)
	if err := cmp.Or(err, checkAbsolute("Paths", r.Paths...), checkSnapshot("Snapshot", r.Snapshot)); err != nil {
		return err
	}
	if len(r.Paths) == 0 {
		return component.Invalid("Paths", "must not be empty")
	}
	r.runAsApplication(&base, &pod.Spec, r.From)
	base.Env = append(base.Env, corev1.EnvVar{Name: stored.InjectionVariable})
	ensurers := []sidecar.Ensurer{sidecar.Additions{Volumes: volumes}}
	for i, directory := range r.Paths {
		container := *base.DeepCopy()
		if i > 0 {
			container.Name = names.Label(base.Name+"-"+strconv.Itoa(i+1), validation.DNS1123LabelMaxLength)
		}
		r.restoreOnce(&container, "."+base.Name+".once", directory)
		ensurers = append(ensurers,
			sidecar.Additions{InitContainers: []corev1.Container{container}},
			sidecar.Mirror{From: r.From, Into: container.Name, Paths: []string{directory}, Writable: true},
		)
	}
	return sidecar.Chain(ensurers...).Ensure(ctx, workload, pod)
}

// includeFlag matches the flags that restic refuses beside --exclude.
var includeFlag = regexp.MustCompile(`^(-i|--i?include)`)

func (r *Restore) restoreOnce(container *corev1.Container, marker, directory string) {
	request := names.Digest(append([]string{r.Snapshot, r.RunKey}, r.Args...)...)[:16] + "$(" + stored.InjectionVariable + ")"
	once := shell(onceScript, pods.Literal(path.Join(directory, marker)), request, strconv.FormatBool(r.unlocks()))
	container.Command = append(once, container.Command...)
	container.Args = slices.Concat(restoreArgs(r.Snapshot, directory), r.Args)
	// The snapshot may have a marker too, here or in another of the paths.
	if !slices.ContainsFunc(r.Args, includeFlag.MatchString) {
		container.Args = append(container.Args, "--exclude="+marker)
	}
}

// restoreArgs restores what is in the directory. Restoring to "/" would also set the times and the mode of
// the mount point and its parents, which only their owner may do.
func restoreArgs(snapshot, directory string) []string {
	directory = pods.Literal(path.Clean(directory))
	return []string{"restore", snapshot + ":" + directory, "--target=" + directory}
}

var snapshotName = regexp.MustCompile(`^(latest|[0-9a-f]{8,64})$`)

func checkSnapshot(field, snapshot string) error {
	if !snapshotName.MatchString(snapshot) {
		return component.Invalid(field, `%q is neither "latest" nor an id of 8 to 64 hexadecimal digits`, snapshot)
	}
	return nil
}
