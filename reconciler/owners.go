package reconciler

import (
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxLag is how long the manager's cache may take to show a write. After that, the resource versions have
// probably gone back, as they do when etcd is restored.
const maxLag = 15 * time.Second

// owners is the little that a controller remembers of each owner between reconciles.
type owners struct {
	controller string

	mu sync.Mutex
	// written is the controller's last write to an owner, until the cache has it.
	written map[client.ObjectKey]write
	// buildFailures counts the tries of a teardown in which the graph could not be built.
	buildFailures map[client.ObjectKey]int
	// counted is the readiness under which the owner is in the gauge.
	counted map[client.ObjectKey]metav1.ConditionStatus
}

type write struct {
	resourceVersion string
	at              time.Time
}

func newOwners(controller string) *owners {
	return &owners{controller: controller, buildFailures: map[client.ObjectKey]int{},
		written: map[client.ObjectKey]write{}, counted: map[client.ObjectKey]metav1.ConditionStatus{}}
}

func (o *owners) wrote(owner client.Object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.written[client.ObjectKeyFromObject(owner)] = write{owner.GetResourceVersion(), time.Now()}
}

// lagging reports whether owner is older than the controller's last write to it.
func (o *owners) lagging(owner client.Object) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	key := client.ObjectKeyFromObject(owner)
	if written, known := o.written[key]; known {
		if order, err := resourceversion.CompareResourceVersion(owner.GetResourceVersion(), written.resourceVersion); err == nil && order < 0 && time.Since(written.at) < maxLag {
			return true
		}
		delete(o.written, key)
	}
	return false
}

// buildFailed returns how often that has happened.
func (o *owners) buildFailed(owner client.Object) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.buildFailures[client.ObjectKeyFromObject(owner)]++
	return o.buildFailures[client.ObjectKeyFromObject(owner)]
}

// count moves the owner in the gauge; "" takes it out.
func (o *owners) count(owner client.Object, ready metav1.ConditionStatus) {
	o.mu.Lock()
	defer o.mu.Unlock()
	key := client.ObjectKeyFromObject(owner)
	if was, known := o.counted[key]; known {
		ownersGauge.WithLabelValues(o.controller, string(was)).Dec()
		delete(o.counted, key)
	}
	if ready != "" {
		ownersGauge.WithLabelValues(o.controller, string(ready)).Inc()
		o.counted[key] = ready
	}
}

func (o *owners) forget(owner client.Object) {
	o.count(owner, "")
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.written, client.ObjectKeyFromObject(owner))
	delete(o.buildFailures, client.ObjectKeyFromObject(owner))
}
