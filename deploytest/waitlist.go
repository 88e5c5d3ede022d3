package deploytest

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// waitList holds the objects that wait for a change to some other object. Add
// one before reading what it waits for, or that change can slip in between.
type waitList struct {
	mu   sync.Mutex
	keys sets.Set[types.NamespacedName]
}

func (l *waitList) add(key types.NamespacedName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.keys == nil {
		l.keys = sets.New[types.NamespacedName]()
	}
	l.keys.Insert(key)
}

func (l *waitList) remove(key types.NamespacedName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keys.Delete(key)
}

func (l *waitList) has(key types.NamespacedName) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.keys.Has(key)
}

// in returns the keys in a namespace, or all if that is empty.
func (l *waitList) in(namespace string) []types.NamespacedName {
	l.mu.Lock()
	defer l.mu.Unlock()
	var keys []types.NamespacedName
	for key := range l.keys {
		if namespace == "" || key.Namespace == namespace {
			keys = append(keys, key)
		}
	}
	return keys
}
