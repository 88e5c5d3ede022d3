package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube"
)

// errOwnerOnHub keeps an object of this cluster from being taken for a hub's owner of the same name.
var errOwnerOnHub = errors.New("the owner is on a hub")

// origin says whose a record or an object is.
type origin struct {
	Owner reference `json:"owner"`
	// Hub names the owner's cluster, if the owner reaches this one by a kubeconfig.
	Hub string `json:"hub,omitempty"`
	// Target is the owner's name for this place. It is empty for the owner's own scope.
	Target string `json:"target,omitempty"`
}

func originOf(scope kube.ScopeKey) origin {
	return origin{Owner: ownerOf(scope), Hub: scope.Hub, Target: scope.Target}
}

func (o origin) String() string {
	return markIf(o.Target != "", "target "+o.Target+" of ") + o.Owner.String() + markIf(o.Hub != "", " on the hub "+o.Hub)
}

// asArgument returns the words by which a command names the owner. For an owner on a hub they end in a placeholder,
// so that a pasted command fails rather than acts on a namesake in this cluster.
func (o origin) asArgument() string {
	return o.Owner.asArgument() + markIf(o.Hub != "", " --context HUB")
}

// currentScope returns who has the record of a scope now. After a migration, the objects still name the first owner.
func currentScope(marked kube.ScopeKey, records []kube.Record) kube.ScopeKey {
	if at := slices.IndexFunc(records, func(r kube.Record) bool { return r.ScopeKey == marked }); at >= 0 {
		return records[at].HeldBy
	}
	return marked
}

// hubOrigins returns the owners on hubs that have marked an object.
func hubOrigins(obj client.Object, records []kube.Record) (origins []origin) {
	for _, h := range kube.Holders(obj, records) {
		if h.Hub != "" {
			origins = append(origins, originOf(currentScope(h.ScopeKey, records)))
		}
	}
	return origins
}

func joinOrigins(origins []origin) string {
	texts := make([]string, len(origins))
	for i, o := range origins {
		texts[i] = o.String()
	}
	return strings.Join(slices.Compact(texts), ", ")
}

// targetRecordsNamed returns the records of targets whose owner KIND/NAME may mean. This cluster need not have the kind,
// and the connection's namespace may be the owner's or the target's.
func (c *connection) targetRecordsNamed(ctx context.Context, arg string) ([]kube.Record, error) {
	kind, name, _ := strings.Cut(arg, "/")
	located, locateErr := c.locate(arg)
	records, err := c.allRecords(ctx)
	return slices.DeleteFunc(records, func(r kube.Record) bool {
		owner := ownerOf(r.HeldBy)
		isKind := spells(kind, owner.groupKind()) || locateErr == nil && referenceTo(located).groupKind() == owner.groupKind()
		isNear := owner.Namespace == "" || owner.Namespace == c.namespace || r.ConfigMap.Namespace == c.namespace
		return r.Target == "" || owner.Name != name || !isKind || !isNear
	}), err
}

// spells reports whether a word is the singular or plural of a kind, with or without its group.
func spells(word string, kind schema.GroupKind) bool {
	typed := schema.ParseGroupResource(strings.ToLower(word))
	plural, singular := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	return (typed.Resource == singular.Resource || typed.Resource == plural.Resource) && (typed.Group == "" || typed.Group == kind.Group)
}

// hubNamesakes returns the owners on hubs that KIND/NAME may mean, as far as the records can be read.
func (c *connection) hubNamesakes(ctx context.Context, arg string) (origins []origin) {
	records, _ := c.targetRecordsNamed(ctx, arg) // A command that needs the records reports the error when it reads them.
	for _, r := range records {
		if r.Hub != "" {
			origins = append(origins, originOf(r.HeldBy))
		}
	}
	return origins
}

// referToHub adds to an error the owners on hubs that KIND/NAME may mean.
func (c *connection) referToHub(ctx context.Context, arg string, err error) error {
	if origins := c.hubNamesakes(ctx, arg); len(origins) > 0 {
		return fmt.Errorf("%w; this cluster is the %s, so run the command there", err, joinOrigins(origins))
	}
	return err
}

// checkNoNamesake is for an object without a record of its own. It fails if the user may have meant an owner on a hub.
func (c *connection) checkNoNamesake(ctx context.Context, arg string) error {
	if len(c.hubNamesakes(ctx, arg)) == 0 {
		return nil
	}
	return c.referToHub(ctx, arg, fmt.Errorf("%s has no record here", arg))
}

// whose completes a message about an object that is no owner.
func (c *connection) whose(ctx context.Context, obj client.Object) string {
	records, _ := c.allRecords(ctx) // Without them, the object's own mark names the hub.
	if origins := hubOrigins(obj, records); len(origins) > 0 {
		return "it belongs to the " + joinOrigins(origins)
	}
	return "kubectl deploykit owner says whose it is"
}
