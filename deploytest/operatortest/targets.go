package operatortest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/internal/access"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/kube"
)

// target is one that Build names for some owner and spec. All targets are on the lab's own control plane.
type target struct {
	kube.Target
	id judge.Target
	// needs has the rights of the target's own identity.
	needs component.Permissions
}

// isRemote holds for what the operator takes for another cluster.
func (t target) isRemote() bool { return t.KubeconfigSecret != "" || t.Config != nil }

func (t target) hasIdentity() bool { return t.isRemote() || t.ServiceAccount != "" }

// provisions is what the lab has made for the targets. Unlike what is given, it lasts from one run to the next.
type provisions struct {
	// namespaces has those of the targets, except the owners' own.
	namespaces  []string
	kubeconfigs []*corev1.Secret
	grants      []access.Grant
	// keys names the Secrets, roles and bindings.
	keys []witness.Key
}

func (p *provisions) objects() (all []client.Object) {
	for _, secret := range p.kubeconfigs {
		all = append(all, secret)
	}
	for _, g := range p.grants {
		all = append(all, g.Objects()...)
	}
	return all
}

// namespaces returns those in which the owners have objects.
func (l *lab) namespaces() []string { return append([]string{l.home}, l.provided.namespaces...) }

// lastingNamespaces leaves out those that may not exist before an install.
func (l *lab) lastingNamespaces() []string {
	if l.makesNamespaces() {
		return []string{l.home}
	}
	return l.namespaces()
}

func (l *lab) hasRemoteTarget() bool { return slices.ContainsFunc(l.targets, target.isRemote) }

// provide plans what the targets need, which furnish then creates.
func (l *lab) provide() {
	namespaces, users, needs := sets.New[string](), map[string]string{}, map[string]component.Permissions{}
	for _, t := range l.targets {
		if t.Config != nil && strings.TrimSuffix(t.Config.Host, "/") != strings.TrimSuffix(l.cp.Config().Host, "/") {
			l.check(fmt.Errorf("the target %q has the Config of another server: give it that of the control plane, such as cp.Config()", t.id.Name))
		}
		namespaces.Insert(t.id.Namespace)
		if t.isRemote() && t.Namespace != "" {
			l.known.HandedOver = append(l.known.HandedOver, t.id)
		}
		if t.KubeconfigSecret != "" && users[t.KubeconfigSecret] == "" {
			config := l.cp.User(l.t, "")
			users[t.KubeconfigSecret] = l.nameOf(config)
			l.provided.kubeconfigs = append(l.provided.kubeconfigs, deploytest.KubeconfigSecret(l.t, config, l.home, t.KubeconfigSecret))
		}
		user := users[t.KubeconfigSecret]
		if t.ServiceAccount != "" {
			impersonate := component.Allow(t.id.Namespace, "", "serviceaccounts", "impersonate")
			impersonate.ResourceNames = []string{t.ServiceAccount}
			needs[user] = append(needs[user], impersonate)
			user = "system:serviceaccount:" + t.id.Namespace + ":" + t.ServiceAccount
		}
		needs[user] = append(needs[user], t.needs...)
		for _, rule := range l.Rules {
			needs[user] = append(needs[user], component.Permission{Namespace: t.id.Namespace, PolicyRule: rule})
		}
	}
	delete(needs, "") // The operator's own user, and that of a Config, have their rights.
	for _, user := range slices.Sorted(maps.Keys(needs)) {
		l.planGrants(user, needs[user])
	}
	l.provided.namespaces = sets.List(namespaces.Delete(l.home))
	l.known.TargetNamespaces = l.provided.namespaces
	for _, namespace := range l.provided.namespaces {
		if !l.makesNamespaces() {
			l.ensureNamespace(namespace)
		}
		l.check(l.witness.FollowNamespace(namespace))
	}
}

// planGrants gives a user each rule only where it is needed, unless that namespace may not exist yet.
func (l *lab) planGrants(user string, needs component.Permissions) {
	byNamespace, isEverywhere := map[string]component.Permissions{}, l.makesNamespaces()
	for _, need := range needs {
		if isEverywhere {
			need.Namespace = ""
		}
		byNamespace[need.Namespace] = append(byNamespace[need.Namespace], need)
	}
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		name := fmt.Sprintf("operatortest-%s-%d", l.home, len(l.provided.grants))
		l.provided.grants = append(l.provided.grants, access.Grant{Name: name, Namespace: namespace, User: user, Rules: byNamespace[namespace].Rules()})
	}
}

// makesNamespaces reports whether the graph declares a namespace. It would refuse one that the lab has created.
func (l *lab) makesNamespaces() bool {
	return allows(l.rules, "create", "", "namespaces") || slices.ContainsFunc(l.targets, func(t target) bool { return allows(t.needs.Rules(), "create", "", "namespaces") })
}

func (l *lab) nameOf(config *rest.Config) string {
	c, err := client.New(config, client.Options{Mapper: l.cp.Client().RESTMapper()})
	l.check(err)
	review := &authenticationv1.SelfSubjectReview{}
	l.check(c.Create(l.ctx, review))
	return review.Status.UserInfo.Username
}

// rulesOf returns the rules that a scope's identity has in a namespace.
func (l *lab) rulesOf(scope judge.Target, namespace string) []rbacv1.PolicyRule {
	i := slices.IndexFunc(l.targets, func(t target) bool { return t.id == scope && t.hasIdentity() })
	if i < 0 {
		return l.rules
	}
	return slices.Concat(l.targets[i].needs.In(namespace), l.targets[i].needs.In("")).Rules()
}

// noteTarget adds what one spec needs on a target.
func (l *lab) noteTarget(name string, t kube.Target, needs component.Permissions) {
	id := judge.Target{Name: name, Namespace: cmp.Or(t.Namespace, l.home)}
	i := slices.IndexFunc(l.targets, func(known target) bool {
		return known.id == id && known.KubeconfigSecret == t.KubeconfigSecret && known.ServiceAccount == t.ServiceAccount
	})
	if i < 0 {
		i, l.targets = len(l.targets), append(l.targets, target{Target: t, id: id})
	}
	l.targets[i].needs = append(l.targets[i].needs, needs...)
}

func allows(rules []rbacv1.PolicyRule, verb, group, resource string) bool {
	return slices.ContainsFunc(rules, func(rule rbacv1.PolicyRule) bool {
		return slices.Contains(rule.APIGroups, group) && slices.Contains(rule.Resources, resource) && slices.Contains(rule.Verbs, verb) && len(rule.ResourceNames) == 0
	})
}
