package descriptor

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
)

// MaxNameLength leaves room for the longest name of a Service.
const MaxNameLength = validation.DNS1035LabelMaxLength - len("-exposed-65535")

var (
	validNamespace = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.-]*$`)
	validImage     = regexp.MustCompile(`^([a-zA-Z0-9.-]+(:[0-9]+)?/)?[a-z0-9][a-z0-9._/-]*$`)
)

// CheckName refuses a name that is not "<namespace>/<simple name>".
func CheckName(field, name string) error {
	namespace, simple, found := strings.Cut(name, "/")
	if !found || !validNamespace.MatchString(namespace) {
		return cmp.Or(check.Required(field, name), component.Invalid(field, "%q is not of the form <namespace>/<name>", name))
	}
	return checkSimpleName(field, simple)
}

func checkSimpleName(field, name string) error {
	problems := validation.IsDNS1035Label(name)
	if len(name) > MaxNameLength {
		problems = []string{validation.MaxLenError(MaxNameLength)}
	}
	return check.Problems(field, name, problems)
}

// CheckPort refuses a number that is no port.
func CheckPort(field string, port int32) error {
	if validation.IsValidPortNum(int(port)) != nil {
		return component.Invalid(field, "%d is not between 1 and 65535", port)
	}
	return nil
}

func checkID(field, id string) error {
	if _, err := strconv.ParseUint(id, 10, 31); err != nil && id != "" {
		return component.Invalid(field, "%q is not a numeric id", id)
	}
	return nil
}

// checkEach returns the first error about an item. Check names fields from the item on, and returns
// what must be unique among the items, or "".
func checkEach[T any](field string, items []T, check func(T) (identity string, err error)) error {
	seen := map[string]bool{}
	for i, item := range items {
		identity, err := check(item)
		if err != nil {
			return fmt.Errorf("%s[%d].%w", field, i, err)
		}
		if identity != "" && seen[identity] {
			return component.Invalid(fmt.Sprintf("%s[%d]", field, i), "%s is there twice", identity)
		}
		seen[identity] = true
	}
	return nil
}

// IsImageName reports whether name is that of an image, without a tag.
func IsImageName(name string) bool { return validImage.MatchString(name) }

func (d *Descriptor) check() error {
	if !IsImageName(d.Image) {
		return cmp.Or(check.Required("Image", d.Image), component.Invalid("Image", "%q is not the name of an image without a tag", d.Image))
	}
	return cmp.Or(
		checkEach("Volumes", d.Volumes, Volume.check),
		checkEach("ExposedPorts", d.ExposedPorts, ExposedPort.check),
		checkEach("ServiceAccounts", d.ServiceAccounts, ServiceAccount.check),
		checkEach("ExposedCommands", d.ExposedCommands, ExposedCommand.check),
		checkEach("HealthChecks", d.HealthChecks, HealthCheck.check),
	)
}

func (v Volume) check() (string, error) {
	at := path.Clean(v.Path)
	switch {
	case v.Name == "" || v.Name == "." || v.Name == ".." || strings.Contains(v.Name, "/"):
		return "", component.Invalid("Name", "%q is not the name of a folder", v.Name)
	case !path.IsAbs(at) || at == "/":
		return "", component.Invalid("Path", "%q is not an absolute path below /", v.Path)
	case at == PrivatePath || at == ConfigPath:
		return "", component.Invalid("Path", "%s is where the key or the configuration is mounted", at)
	}
	return "the path " + at, cmp.Or(checkID("Owner", v.Owner), checkID("Group", v.Group))
}

func (p ExposedPort) check() (string, error) {
	if !slices.Contains([]string{"tcp", "udp", "sctp"}, p.Type) {
		return "", component.Invalid("Type", "%q is not tcp, udp or sctp", p.Type)
	}
	return fmt.Sprintf("the port %d/%s", p.Host, p.Type), cmp.Or(CheckPort("Container", p.Container), CheckPort("Host", p.Host))
}

func (a ServiceAccount) check() (string, error) {
	if a.Kind != AppAccount {
		return "", nil
	}
	return "the provider " + a.Type, checkSimpleName("Type", a.Type)
}

func (c ExposedCommand) check() (string, error) {
	return "the command " + c.Name, cmp.Or(check.Required("Name", c.Name), check.Required("Command", c.Command))
}

func (c HealthCheck) check() (string, error) {
	if c.Type != "tcp" && c.Type != "http" {
		return "", nil
	}
	return "", CheckPort("Port", c.Port)
}
