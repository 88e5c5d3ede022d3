package app

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/secret"
)

// Values says which application to install in the scope's namespace, and how.
type Values struct {
	// Name is the descriptor's, such as "official/redmine".
	Name string
	// Version is by default the latest at the time of the first install, and then stays.
	Version string

	// Source serves the descriptor. It is asked until the Deployment has that version, and when a stored copy has been edited.
	Source Source
	// AllowDescriptorOverride lets the key dogu.json of the ConfigMap "<simple name>-descriptor" stand in for Source,
	// which is then optional. Whoever may write ConfigMaps in the namespace then chooses the image, its manifests,
	// the pod's capabilities and the arguments for other applications' account commands.
	AllowDescriptorOverride bool
	// Images and Executor are required. Make them once, and share them.
	Images   ImageReader
	Executor Executor
	// Store is by default [FlatStore].
	Store Store
	// Client is this operator, for dependencies of the type client. Those on other clients do not count.
	Client Client

	// Config is the application's configuration, by paths such as "container_config/memory_limit".
	// Only a slash nests: a name may have dots. Values are not secret, and win over the descriptor's defaults.
	// A change restarts the pod.
	Config map[string]string
	// TimeZone is the container's TZ, such as "Europe/Berlin". The default is the image's, or else UTC.
	TimeZone string
	// PullSecrets name the Secrets with which the image is read and pulled.
	PullSecrets []string
	// Mirrors maps a registry's host, such as "docker.io", to a host and optional path that stands in for it.
	Mirrors map[string]string
	// ClusterWide lets the image's manifests have objects in other namespaces, and objects without one.
	ClusterWide bool
	// Filter may refuse an object of the image's manifests, and with it the install. A namespace that the
	// manifest leaves out is empty here.
	Filter func(*unstructured.Unstructured) error
	// Claim describes the claim of an application that has volumes.
	Claim Claim
	// ChownImage has the chown that gives the volumes to their owners. The default is the application's image.
	ChownImage string
	// KeyAlgorithm is by default [secret.RSA2048].
	KeyAlgorithm secret.Algorithm

	// AllowNamespaceChange lets Name move to another namespace of the registry, such as from official to premium.
	AllowNamespaceChange bool
	// ForceUpgrade allows a downgrade, a version that does not suit the dependants, an upgrade whose pre-upgrade
	// script has no old pod to run in, and going back although the old version's post-upgrade script fails.
	ForceUpgrade bool
	// ForceUninstall lets Destroy go on although others depend on the application, or its accounts cannot
	// be removed.
	ForceUninstall bool
	// Patches override the Deployment, the Services and the objects from the image.
	Patches []patch.Patch
	// Policy keeps the claim, the private key, the set-up secrets and the accounts at other applications by default.
	Policy kube.Policy
}

// Client is a program that installs applications.
type Client struct {
	Name    string
	Version Version
}

// honoured lacks CreateOnly, under which an application could be neither upgraded nor configured, and Shared, under
// which one owner's uninstall or migration would stop the application of all.
var honoured = policies.Honoured{
	Adopt: true, AdoptFrom: true, Keep: true, Replace: true, RestartOnConfigChange: true,
	IfServed: true, CreateOnlyFields: true, Health: true, SkipWait: true,
}

func (v *Values) check(namespace string) error {
	if err := descriptor.CheckName("Name", v.Name); err != nil {
		return err
	}
	if _, err := ParseVersion(v.Version); err != nil && v.Version != "" {
		return component.Invalid("Version", "%w", err)
	}
	switch {
	case namespace == "":
		return component.Invalid("scope", "an application needs a scope with a namespace")
	case v.Source == nil && !v.AllowDescriptorOverride:
		return component.Invalid("Source", "must be set, unless AllowDescriptorOverride lets a ConfigMap have the descriptor")
	case v.Images == nil:
		return component.Invalid("Images", "must be set")
	case v.Executor == nil:
		return component.Invalid("Executor", "must be set")
	case v.Claim.Size.Sign() < 0:
		return component.Invalid("Claim.Size", "must not be negative")
	case !slices.Contains([]secret.Algorithm{secret.Ed25519, secret.ECDSAP256, secret.RSA2048, secret.RSA4096}, v.KeyAlgorithm):
		return component.Invalid("KeyAlgorithm", "%q is not one of the constants", v.KeyAlgorithm)
	}
	for i, name := range v.PullSecrets {
		if err := check.Name(fmt.Sprintf("PullSecrets[%d]", i), name, validation.DNS1123SubdomainMaxLength); err != nil {
			return err
		}
	}
	for _, registry := range slices.Sorted(maps.Keys(v.Mirrors)) {
		if mirror := v.Mirrors[registry]; !descriptor.IsImageName(mirror + "/image") {
			return component.Invalid("Mirrors["+registry+"]", "%q is not a host with an optional path", mirror)
		}
	}
	return cmp.Or(honoured.Check("an application", v.Policy), v.checkConfig())
}

func (v *Values) checkConfig() error {
	for _, path := range slices.Sorted(maps.Keys(v.Config)) {
		if err := v.checkConfigPath(path); err != nil {
			return err
		}
	}
	_, err := settings.Resources(v.config())
	if err = cmp.Or(settings.CheckPaths(v.config()), err); err != nil {
		return component.Invalid("Config", "%w", err)
	}
	return nil
}

func (v *Values) checkConfigPath(path string) error {
	if validation.IsConfigMapKey(settings.KeyOf(path)) != nil || settings.PathOf(settings.KeyOf(path)) != path {
		return component.Invalid("Config", "%q is not a path of names with letters, digits, -, _ and, after the first character, dots", path)
	}
	entry := settings.Entries{path: []byte(v.Config[path])}
	data, err := v.Store.Encode(SectionConfig, entry)
	if err == nil {
		entry, err = v.Store.Decode(SectionConfig, data)
	}
	if err != nil {
		return component.Invalid("Config", "Store refuses %q: %w", path, err)
	}
	if _, found := entry[path]; !found || path == publicKeyEntry {
		return component.Invalid("Config", "Store cannot keep %q apart from other entries, such as the public key", path)
	}
	return nil
}

func (v *Values) config() settings.Entries {
	config := settings.Entries{}
	for path, value := range v.Config {
		config[path] = []byte(value)
	}
	return config
}

// asksFor reports whether d is the application and version that the values name.
func (v *Values) asksFor(d *descriptor.Descriptor) bool {
	version := v.version()
	return d != nil && d.Name == v.Name && (version.IsZero() || version.Compare(d.Version) == 0)
}

func (v *Values) version() Version {
	version, _ := ParseVersion(v.Version) // Either empty, or refused by check.
	return version
}

func (v *Values) checkSuccession(installed, wanted *descriptor.Descriptor) error {
	switch {
	case installed == nil:
		return nil
	case installed.Name != wanted.Name && !v.AllowNamespaceChange:
		return component.Invalid("Name", "%s is installed, and %s may be another application: set AllowNamespaceChange if it is the same", installed.Name, wanted.Name)
	case wanted.Version.Compare(installed.Version) < 0 && !v.ForceUpgrade:
		return component.Invalid("Version", "%s is a downgrade from %s, which needs ForceUpgrade", wanted.Version, installed.Version)
	default:
		return nil
	}
}
