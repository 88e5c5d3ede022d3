package reads

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Locator says where a scope's objects live. On an error, the reference is still good for a message.
type Locator struct {
	reader  *Reader
	invalid error
}

func (l *Locator) resolver() *object.Resolver { return l.reader.Cluster().Resolver }

// Resolve returns where obj lives.
func (l *Locator) Resolve(obj client.Object) (object.Ref, error) {
	if l.invalid != nil {
		return object.Ref{}, l.invalid
	}
	return l.resolver().Resolve(obj, l.reader.key.Namespace)
}

// ResolveOptional is Resolve for an object whose kind the server need not serve. It asks the server only once for such
// a kind, and has the owner enqueued when the kind comes.
func (l *Locator) ResolveOptional(obj client.Object, key client.ObjectKey) (object.Ref, error) {
	if l.invalid != nil {
		return object.Ref{}, l.invalid
	}
	cached := l.reader.cached()
	ref, err := l.resolver().Name(obj, key)
	if err == nil && !l.resolver().IsKnown(ref.GroupVersionKind) {
		err = cached.Cache.Unserved(ref.GroupVersionKind)
	}
	if err == nil {
		ref, err = l.resolver().Place(ref, l.reader.key.Namespace)
	}
	if object.IsKindNotServed(err) {
		l.reader.Note(ref, ByEngine)
		cached.Cache.AwaitKind(cached.Key, ref, err)
	}
	return ref, err
}

// KindOf returns an object's kind without asking the server.
func (l *Locator) KindOf(obj runtime.Object) (schema.GroupVersionKind, error) {
	return l.resolver().KindOf(obj)
}

// Decode copies live into obj. It returns NotFound for an absent object.
func (l *Locator) Decode(ref object.Ref, live *object.Live, obj client.Object) error {
	if live == nil {
		return l.resolver().NotFound(ref)
	}
	return object.Decode(live.Content(), obj)
}
