package app

import (
	"path"
	"slices"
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

	// text is the whole file in UTF-8, which is what gets registered.
	text []byte
}

// DependencyType says what a dependency is on.
type DependencyType string

// The types of dependency.
const (
	// DependencyApp is another application in the same Kubernetes namespace.
	DependencyApp DependencyType = "dogu"
	// DependencyClient is a program that installs applications. See [Values.Client].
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

const (
	appAccount        = "dogu"
	kubernetesAccount = "k8s"

	createAccountCommand = "service-account-create"
	removeAccountCommand = "service-account-remove"
	preUpgradeCommand    = "pre-upgrade"
	postUpgradeCommand   = "post-upgrade"
)

// SimpleName returns the name without its namespace. The application's objects are named after it.
func (d *Descriptor) SimpleName() string { return path.Base(d.Name) }

// command returns the path of an exposed command, or "".
func (d *Descriptor) command(name string) string {
	if i := slices.IndexFunc(d.ExposedCommands, func(c ExposedCommand) bool { return c.Name == name }); i >= 0 {
		return d.ExposedCommands[i].Command
	}
	return ""
}

// healthCheck returns the first check of a type, or nil.
func (d *Descriptor) healthCheck(kind string) *HealthCheck {
	if i := slices.IndexFunc(d.HealthChecks, func(c HealthCheck) bool { return c.Type == kind }); i >= 0 {
		return &d.HealthChecks[i]
	}
	return nil
}

func (d *Descriptor) accounts(kind string) []ServiceAccount {
	return slices.DeleteFunc(slices.Clone(d.ServiceAccounts), func(a ServiceAccount) bool { return a.Kind != kind })
}

// required returns the applications that must be installed. The provider of an account is one of them,
// unless it is listed as optional.
func (d *Descriptor) required() []string {
	var required []string
	for _, dependency := range d.Dependencies {
		if dependency.isInstalledApp() {
			required = append(required, dependency.Name)
		}
	}
	for _, account := range d.accounts(appAccount) {
		if !slices.ContainsFunc(d.OptionalDependencies, func(o Dependency) bool { return o.Type == DependencyApp && o.Name == account.Type }) {
			required = append(required, account.Type)
		}
	}
	slices.Sort(required)
	return slices.Compact(required)
}

// related returns all other applications that d names, required or not.
func (d *Descriptor) related() []string {
	related := d.required()
	for _, dependency := range slices.Concat(d.Dependencies, d.OptionalDependencies) {
		if dependency.Type == DependencyApp {
			related = append(related, dependency.Name)
		}
	}
	slices.Sort(related)
	return slices.DeleteFunc(slices.Compact(related), func(name string) bool { return name == d.SimpleName() })
}

// isInstalledApp is false for the two applications whose job the platform does.
func (d Dependency) isInstalledApp() bool {
	return d.Type == DependencyApp && d.Name != "nginx" && d.Name != "registrator"
}
