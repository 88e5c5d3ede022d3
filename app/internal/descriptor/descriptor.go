// Package descriptor parses and checks an application's descriptor, Cloudogu's dogu.json. It does no I/O.
package descriptor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Descriptor is what deploykit uses of an application's dogu.json.
type Descriptor struct {
	// Name is "<namespace>/<simple name>". That namespace is the registry's, not Kubernetes'.
	Name    string
	Version Version
	// Image has no tag: that is the version.
	Image string

	Dependencies, OptionalDependencies []Dependency

	Volumes         []Volume
	ExposedPorts    []ExposedPort
	ServiceAccounts []ServiceAccount
	ExposedCommands []ExposedCommand
	HealthChecks    []HealthCheck

	// Text is the whole file in UTF-8, which is what gets registered.
	Text []byte
}

// DependencyType says what a dependency is on.
type DependencyType string

// The types of dependency.
const (
	// DependencyApp is another application in the same Kubernetes namespace.
	DependencyApp DependencyType = "dogu"
	// DependencyClient is a program that installs applications.
	DependencyClient DependencyType = "client"
	// DependencyPackage is an operating system's package. It is not checked.
	DependencyPackage DependencyType = "package"
)

// Dependency is something that an application needs.
type Dependency struct {
	Type DependencyType
	// Name is an application's simple name, or the name of a client or package.
	Name string
	// Version allows any for a package, whose versions follow other rules.
	Version Constraint
}

// Volume is a folder of the application's claim, or of an emptyDir if the descriptor says that it needs no backup.
type Volume struct {
	// Name is the folder's name, and Path is where it is mounted.
	Name, Path string
	// Owner and Group are numbers, or empty. The first Group is the pod's fsGroup.
	Owner, Group string
	NeedsBackup  bool
}

// ExposedPort is a port that a LoadBalancer Service offers.
type ExposedPort struct {
	// Type is "tcp", "udp" or "sctp".
	Type            string
	Container, Host int32
}

// ServiceAccount asks for credentials at another application, such as a database.
type ServiceAccount struct {
	// Type is the providing application's simple name.
	Type string
	// Kind is "dogu" for an application. With "k8s" there is no provider: the pod runs as the Kubernetes
	// ServiceAccount of the application's name, if its image has one. Other kinds are skipped.
	Kind string
	// Params are the first arguments of the provider's commands.
	Params []string
}

// ExposedCommand is a program in the application's image.
type ExposedCommand struct {
	// Name says what it is for, such as "pre-upgrade", and Command is its path.
	Name, Command string
}

// HealthCheck is the source of a probe.
type HealthCheck struct {
	// Type is "tcp", "http" or "state". Others are ignored.
	Type string
	Port int32
	Path string
}

// The kinds of [ServiceAccount].
const (
	AppAccount        = "dogu"
	KubernetesAccount = "k8s"
)

// The names of the exposed commands that deploykit runs.
const (
	CreateAccount = "service-account-create"
	RemoveAccount = "service-account-remove"
	PreUpgrade    = "pre-upgrade"
	PostUpgrade   = "post-upgrade"
)

// Where every pod has the private key and the configuration, so that no volume may be there.
const (
	PrivatePath = "/private"
	ConfigPath  = "/etc/app-config"
)

// SimpleName returns the name without its namespace. The application's objects are named after it.
func (d *Descriptor) SimpleName() string { return path.Base(d.Name) }

// Command returns the path of an exposed command, or "".
func (d *Descriptor) Command(name string) string {
	if i := slices.IndexFunc(d.ExposedCommands, func(c ExposedCommand) bool { return c.Name == name }); i >= 0 {
		return d.ExposedCommands[i].Command
	}
	return ""
}

// FirstCheck returns the first health check of a type, or nil.
func (d *Descriptor) FirstCheck(kind string) *HealthCheck {
	if i := slices.IndexFunc(d.HealthChecks, func(c HealthCheck) bool { return c.Type == kind }); i >= 0 {
		return &d.HealthChecks[i]
	}
	return nil
}

// Accounts returns the service accounts of a kind.
func (d *Descriptor) Accounts(kind string) []ServiceAccount {
	return slices.DeleteFunc(slices.Clone(d.ServiceAccounts), func(a ServiceAccount) bool { return a.Kind != kind })
}

// Required returns the applications that must be installed. The provider of an account is one of them,
// unless it is listed as optional.
func (d *Descriptor) Required() []string {
	var required []string
	for _, dependency := range d.Dependencies {
		if dependency.IsInstalledApp() {
			required = append(required, dependency.Name)
		}
	}
	for _, account := range d.Accounts(AppAccount) {
		if !slices.ContainsFunc(d.OptionalDependencies, func(o Dependency) bool { return o.Type == DependencyApp && o.Name == account.Type }) {
			required = append(required, account.Type)
		}
	}
	slices.Sort(required)
	return slices.Compact(required)
}

// Related returns all other applications that d names, required or not.
func (d *Descriptor) Related() []string {
	related := d.Required()
	for _, dependency := range slices.Concat(d.Dependencies, d.OptionalDependencies) {
		if dependency.Type == DependencyApp {
			related = append(related, dependency.Name)
		}
	}
	slices.Sort(related)
	return slices.DeleteFunc(slices.Compact(related), func(name string) bool { return name == d.SimpleName() })
}

// IsInstalledApp is false for the two applications whose job the platform does.
func (d Dependency) IsInstalledApp() bool {
	return d.Type == DependencyApp && d.Name != "nginx" && d.Name != "registrator"
}

// PreUpgradeScript returns the absolute path of the pre-upgrade command, or "".
func (d *Descriptor) PreUpgradeScript() string {
	if command := d.Command(PreUpgrade); command != "" {
		return path.Join("/", command)
	}
	return ""
}

// Replaces reports whether another version than d's is installed. Installed may be nil.
func (d *Descriptor) Replaces(installed *Descriptor) bool {
	return installed != nil && installed.Version.Compare(d.Version) != 0
}

// ParsePort reads a port that an image exposes, such as "8080" or "53/udp".
func ParsePort(text string) (ExposedPort, error) {
	digits, protocol, _ := strings.Cut(strings.ToLower(text), "/")
	number, err := strconv.ParseUint(digits, 10, 16)
	port := ExposedPort{Type: cmp.Or(protocol, "tcp"), Container: int32(number), Host: int32(number)}
	if _, invalid := port.check(); err != nil || invalid != nil {
		return port, fmt.Errorf("%q is not a port such as 8080 or 53/udp", text)
	}
	return port, nil
}
