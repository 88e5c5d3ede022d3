package reconciler

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// owners is the little that a controller remembers of each owner between reconciles.
type owners struct {
	controller string

	mu sync.Mutex
	// written is the resource version of our last write, until the cache has it.
	written map[client.ObjectKey]string
	// counted is the readiness under which the owner is in the gauge.
	counted map[client.ObjectKey]metav1.ConditionStatus
}

func newOwners(controller string) *owners {
	return &owners{controller: controller, written: map[client.ObjectKey]string{}, counted: map[client.ObjectKey]metav1.ConditionStatus{}}
}

func (o *owners) wrote(owner client.Object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.written[client.ObjectKeyFromObject(owner)] = owner.GetResourceVersion()
}

// lagging reports whether owner is older than our last write to it.
func (o *owners) lagging(owner client.Object) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	key := client.ObjectKeyFromObject(owner)
	if written, known := o.written[key]; known {
		if order, err := resourceversion.CompareResourceVersion(owner.GetResourceVersion(), written); err == nil && order < 0 {
			return true
		}
		delete(o.written, key)
	}
	return false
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
}
