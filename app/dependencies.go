package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// checkDependencies names all that is unmet. It is pending if that is only applications yet to be installed,
// and terminal if no other application can help.
func (a *App) checkDependencies(ctx context.Context, h *kube.Handle, d *Descriptor) error {
	var missing, mismatched, hopeless []string
	for _, name := range d.required() {
		installed, err := a.sectionOf(name, SectionRegistration).descriptor(ctx, h)
		if err != nil {
			return err
		}
		if installed == nil {
			missing = append(missing, name+" is not installed")
		}
	}
	for _, dependency := range slices.Concat(d.Dependencies, d.OptionalDependencies) {
		if us := a.values.Client; dependency.Type == DependencyClient && dependency.Name == us.Name && !dependency.Version.Allows(us.Version) {
			hopeless = append(hopeless, explainClient(us, dependency.Version))
		}
		if !dependency.isInstalledApp() {
			continue
		}
		installed, err := a.sectionOf(dependency.Name, SectionRegistration).descriptor(ctx, h)
		if err != nil {
			return err
		}
		if installed != nil && !dependency.Version.Allows(installed.Version) {
			mismatched = append(mismatched, fmt.Sprintf("%s is at %s, but must be %s", dependency.Name, installed.Version, dependency.Version))
		}
	}
	cycle, err := a.findCycle(ctx, h, []string{a.name}, d, map[string]bool{})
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

func explainClient(us Client, wanted Constraint) string {
	if wanted.operator == "<" && wanted.version.Compare(Version{}) == 0 {
		return "the client " + us.Name + " is forbidden"
	}
	return fmt.Sprintf("the client %s is at %s, but must be %s", us.Name, us.Version, wanted)
}

// findCycle returns a way from d, the last of trail, back to this application, or nil.
func (a *App) findCycle(ctx context.Context, h *kube.Handle, trail []string, d *Descriptor, visited map[string]bool) ([]string, error) {
	for _, name := range d.required() {
		next := append(slices.Clone(trail), name)
		if name == a.name {
			return next, nil
		}
		if visited[name] {
			continue
		}
		visited[name] = true
		requested, err := a.sectionOf(name, SectionRequest).descriptor(ctx, h)
		if err != nil && !component.IsTerminal(err) {
			return nil, err
		}
		if requested == nil {
			continue
		}
		if cycle, err := a.findCycle(ctx, h, next, requested, visited); err != nil || cycle != nil {
			return cycle, err
		}
	}
	return nil, nil
}
