package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// dependencies checks what an application needs of others.
type dependencies struct {
	layout *layout
	client Client
}

// check names all that is unmet. It is pending if that is only applications yet to be installed,
// and terminal if no other application can help.
func (c *dependencies) check(ctx context.Context, h *kube.Handle, d *descriptor.Descriptor) error {
	var missing, mismatched, hopeless []string
	for _, name := range d.Required() {
		installed, err := c.layout.installed(ctx, h, name)
		if err != nil {
			return err
		}
		if installed == nil {
			missing = append(missing, name+" is not installed")
		}
	}
	for _, dependency := range slices.Concat(d.Dependencies, d.OptionalDependencies) {
		if us := c.client; dependency.Type == descriptor.DependencyClient && dependency.Name == us.Name && !dependency.Version.Allows(us.Version) {
			hopeless = append(hopeless, explainClient(us, dependency.Version))
		}
		if !dependency.IsInstalledApp() {
			continue
		}
		installed, err := c.layout.installed(ctx, h, dependency.Name)
		if err != nil {
			return err
		}
		if installed != nil && !dependency.Version.Allows(installed.Version) {
			mismatched = append(mismatched, fmt.Sprintf("%s is at %s, but must be %s", dependency.Name, installed.Version, dependency.Version))
		}
	}
	cycle, err := c.findCycle(ctx, h, []string{c.layout.name}, d, map[string]bool{})
	if err != nil {
		return err
	}
	if cycle != nil {
		hopeless = append(hopeless, "there is a cycle: "+strings.Join(cycle, " -> "))
	}

	message := "unmet dependencies: " + strings.Join(slices.Concat(hopeless, mismatched, missing), "; ")
	switch {
	case hopeless != nil:
		return component.Terminal(errors.New(message))
	case mismatched != nil:
		return errors.New(message)
	case missing != nil:
		return component.Pending("DependencyMissing", message)
	default:
		return nil
	}
}

func explainClient(us Client, wanted descriptor.Constraint) string {
	if wanted.Forbids() {
		return "the client " + us.Name + " is forbidden"
	}
	return fmt.Sprintf("the client %s is at %s, but must be %s", us.Name, us.Version, wanted)
}

// findCycle returns a way from d, the last of trail, back to this application, or nil.
func (c *dependencies) findCycle(ctx context.Context, h *kube.Handle, trail []string, d *descriptor.Descriptor, visited map[string]bool) ([]string, error) {
	for _, name := range d.Required() {
		next := append(slices.Clone(trail), name)
		if name == c.layout.name {
			return next, nil
		}
		if visited[name] {
			continue
		}
		visited[name] = true
		requested, err := c.layout.sectionOf(name, SectionRequest).descriptor(ctx, h)
		if err != nil && !component.IsTerminal(err) {
			return nil, err
		}
		if requested == nil {
			continue
		}
		if cycle, err := c.findCycle(ctx, h, next, requested, visited); err != nil || cycle != nil {
			return cycle, err
		}
	}
	return nil, nil
}
