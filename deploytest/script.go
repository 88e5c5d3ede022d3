package deploytest

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Behavior says how a workload or Job fares. With the zero value a workload
// becomes ready and a Job completes. What it says of a container applies to the
// first one that is not an init container, or to the one with a scripted image.
type Behavior struct {
	// Running keeps a Job running, and a workload's rollout unfinished.
	Running bool
	// Waiting keeps the container from starting, for this reason, such as
	// "ImagePullBackOff". A Pod that matches the selector shows it.
	Waiting string
	// ExitCode, if not zero, fails a Job as if its retries were used up. A workload,
	// or a Job that is also Running, gets a Pod in CrashLoopBackOff instead.
	ExitCode int32
	// Message is the container's termination message, or that of its wait.
	Message string

	// container is set by the script of an image.
	container string
}

// hasPodProblem reports whether a Pod would have more to say than that it is slow.
func (b Behavior) hasPodProblem() bool {
	return b.Waiting != "" || b.ExitCode != 0
}

// Script sets how the Deployment, StatefulSet, DaemonSet or Job of that name
// behaves, whether or not it exists yet. One that exists follows shortly after
// Script returns, except that a finished Job stays finished.
//
// With [Options.ControllerManager], the script applies to each of the object's
// Pods, old and new, and to a Pod of that name that has no controller. The real Job
// controller replaces a failed Pod only after ten seconds or more, so give a Job
// that is to fail a backoffLimit of 0, or the restart policy OnFailure.
func (cp *ControlPlane) Script(namespace, name string, b Behavior) {
	key := types.NamespacedName{Namespace: namespace, Name: name}
	cp.scripts.set(key, b)

	cp.mu.Lock()
	defer cp.mu.Unlock()
	if cp.standIns != nil {
		cp.standIns.rescripted(key)
	}
}

// ScriptImage sets how the Pods in a namespace behave that have a container with that image, written exactly so. It
// comes before [ControlPlane.Script], and the zero Behavior ends it. So a rollout to a bad image hangs while the old
// Pods run on, and a rollout to a good one mends that.
func (cp *ControlPlane) ScriptImage(namespace, image string, b Behavior) {
	cp.scripts.setImage(imageKey{namespace, image}, b)

	cp.mu.Lock()
	defer cp.mu.Unlock()
	if cp.standIns != nil {
		cp.standIns.rescriptedAll(namespace)
	}
}

// Runs returns how many distinct Jobs of that name got a Pod, deleted ones included.
func (cp *ControlPlane) Runs(namespace, name string) int {
	return cp.scripts.runs(types.NamespacedName{Namespace: namespace, Name: name})
}

// scripts is the state that the stand-ins keep across a restart.
type scripts struct {
	mu        sync.Mutex
	behaviors map[types.NamespacedName]Behavior
	images    map[imageKey]Behavior
	started   map[types.NamespacedName]sets.Set[types.UID]
}

type imageKey struct{ namespace, image string }

func newScripts() *scripts {
	return &scripts{
		behaviors: map[types.NamespacedName]Behavior{},
		images:    map[imageKey]Behavior{},
		started:   map[types.NamespacedName]sets.Set[types.UID]{},
	}
}

func (s *scripts) set(key types.NamespacedName, b Behavior) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.behaviors[key] = b
}

func (s *scripts) setImage(key imageKey, b Behavior) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.images[key] = b
}

// get returns how a Pod of the workload or Job behaves.
func (s *scripts) get(key types.NamespacedName, pod *corev1.PodSpec) Behavior {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range slices.Concat(pod.InitContainers, pod.Containers) {
		if b := s.images[imageKey{key.Namespace, c.Image}]; b != (Behavior{}) {
			b.container = c.Name
			return b
		}
	}
	return s.behaviors[key]
}

func (s *scripts) recordRun(key types.NamespacedName, job types.UID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.started[key] = s.started[key].Union(sets.New(job))
}

func (s *scripts) runs(key types.NamespacedName) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.started[key].Len()
}
