package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube"
)

// session is what all commands share: kubectl's flags, the cluster that they name, and the terminal.
type session struct {
	*connection
	in  io.Reader
	out printer

	rules         *clientcmd.ClientConfigLoadingRules
	overrides     clientcmd.ConfigOverrides
	allNamespaces bool
	output        string
	// hasStarted says that the command line was right.
	hasStarted bool
}

func (s *session) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	s.rules = clientcmd.NewDefaultClientConfigLoadingRules()
	flags.StringVar(&s.rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "Path of the kubeconfig file")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.Timeout.Default = "1m"
	clientcmd.BindOverrideFlags(&s.overrides, flags, names)
	flags.StringVarP(&s.output, "output", "o", "", "json, for a program to read")
}

func (s *session) addAllNamespaces(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&s.allNamespaces, "all-namespaces", "A", false, "look in all namespaces")
}

// command connects before it runs.
func (s *session) command(cmd *cobra.Command, run func(ctx context.Context, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if s.output != "" && s.output != "json" {
			return fmt.Errorf("--output %q is not json", s.output)
		}
		if len(args) > 0 && (s.allNamespaces || !strings.Contains(args[0], "/")) {
			return fmt.Errorf("name one object as KIND/NAME, without --all-namespaces; got %q", args[0])
		}
		s.hasStarted = true
		if s.connection, err = connect(s.rules, s.overrides); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
	return cmd
}

func (s *session) isConfirmed(question string) bool {
	s.out.line("%s", question)
	answer, _ := bufio.NewReader(s.in).ReadString('\n')
	return strings.TrimSpace(answer) == "yes"
}

// searched returns "" for all namespaces.
func (s *session) searched() string {
	if s.allNamespaces {
		return ""
	}
	return s.namespace
}

// connection is one context of a kubeconfig.
type connection struct {
	client.Client
	discovery discovery.DiscoveryInterface
	namespace string
}

func connect(rules *clientcmd.ClientConfigLoadingRules, overrides clientcmd.ConfigOverrides) (*connection, error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &overrides)
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	c := &connection{}
	if c.namespace, _, err = loader.Namespace(); err != nil {
		return nil, err
	}
	direct, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	c.discovery = memory.NewMemCacheClient(direct)
	c.Client, err = client.New(config, client.Options{})
	return c, err
}

// locate returns a blank object for KIND/NAME, where the kind is spelt as for kubectl get.
func (c *connection) locate(arg string) (*unstructured.Unstructured, error) {
	kind, name, _ := strings.Cut(arg, "/")
	mapper := restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(c.discovery)), c.discovery, func(string) {})
	found, err := mapper.KindFor(schema.ParseGroupResource(strings.ToLower(kind)).WithVersion(""))
	if meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("the server has no kind %q", kind)
	} else if err != nil {
		return nil, err
	}
	return c.blank(found.GroupKind(), client.ObjectKey{Namespace: c.namespace, Name: name})
}

func (c *connection) blank(kind schema.GroupKind, key client.ObjectKey) (*unstructured.Unstructured, error) {
	mapping, err := c.RESTMapper().RESTMapping(kind)
	if err != nil {
		return nil, err
	}
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(mapping.GroupVersionKind)
	obj.SetName(key.Name)
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		obj.SetNamespace(key.Namespace)
	}
	return obj, nil
}

func (c *connection) refresh(ctx context.Context, obj *unstructured.Unstructured) error {
	return c.Get(ctx, client.ObjectKeyFromObject(obj), obj)
}

func (c *connection) fetch(ctx context.Context, arg string) (*unstructured.Unstructured, error) {
	obj, err := c.locate(arg)
	if err != nil {
		return nil, err
	}
	return obj, c.refresh(ctx, obj)
}

// fetchOwner returns nil if the owner is known to be gone.
func (c *connection) fetchOwner(ctx context.Context, scope kube.ScopeKey) (*unstructured.Unstructured, error) {
	if scope.Hub != "" {
		return nil, errOwnerOnHub
	}
	owner, err := c.blank(scope.OwnerKind, scope.Owner)
	if err == nil {
		if err = c.refresh(ctx, owner); apierrors.IsNotFound(err) {
			return nil, nil
		}
	}
	return owner, err
}

// allRecords looks in the whole cluster if it may, since a record need not be beside its owner.
func (c *connection) allRecords(ctx context.Context) ([]kube.Record, error) {
	records, err := kube.Records(ctx, c, "")
	if apierrors.IsForbidden(err) {
		records, err = kube.Records(ctx, c, c.namespace)
	}
	return withoutCopies(records), err
}

// withoutCopies keeps one record of each scope: that beside the owner, or else the oldest. Whoever may create a
// ConfigMap in any namespace can make another, and must not speak for that scope.
func withoutCopies(records []kube.Record) []kube.Record {
	records = slices.DeleteFunc(records, isStray)
	isBeside := func(r kube.Record) bool { return r.ConfigMap.Namespace == r.Owner.Namespace }
	originals := map[kube.ScopeKey]kube.Record{}
	for _, r := range records {
		if other, found := originals[r.ScopeKey]; !found || isBeside(r) || !isBeside(other) && r.Created.Before(other.Created) {
			originals[r.ScopeKey] = r
		}
	}
	return slices.DeleteFunc(records, func(r kube.Record) bool { return originals[r.ScopeKey].ConfigMap != r.ConfigMap })
}

// recordsIn takes "" for the whole cluster.
func (c *connection) recordsIn(ctx context.Context, namespace string) ([]kube.Record, error) {
	if namespace == "" {
		records, err := kube.Records(ctx, c, "")
		return withoutCopies(records), err
	}
	records, err := c.allRecords(ctx)
	return slices.DeleteFunc(records, func(r kube.Record) bool { return r.ConfigMap.Namespace != namespace }), err
}

// recordsOf returns the records of an owner's own scopes, and none of its targets.
func (c *connection) recordsOf(ctx context.Context, owner *unstructured.Unstructured) (own []kube.Record, err error) {
	records, err := c.allRecords(ctx)
	for _, r := range records {
		if r.Target == "" && r.OwnerKind == owner.GroupVersionKind().GroupKind() && r.Owner == client.ObjectKeyFromObject(owner) {
			own = append(own, r)
		}
	}
	return own, err
}
