package component

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"sync"
)

// overrides says what follows when a type embeds a component and defines only some of the methods that belong
// together. The embedded methods never call the type's own, so the graph makes up for that, or refuses the type.
type overrides struct {
	// unreachable refuses a type that defines a method which is not in its method set.
	unreachable error
	// unobservable has the refusal for each goal whose wait is overridden, while Observe is not.
	unobservable map[Goal]error
	// deployBy is the type that overrides Deploy while Restore is not overridden, or nil.
	deployBy reflect.Type
	// restoreBy is the type that declares Restore.
	restoreBy reflect.Type
	// waits says how to block for each goal.
	waits map[Goal]waitRule
	// observe says that Observe is not that of an embedded Wrapper or Funcs.
	observe bool
	// unplannedDeploy and unplannedDestroy say that the verb is overridden, while its plan is not.
	unplannedDeploy, unplannedDestroy bool
}

// waitRule says which methods decide that a blocking wait is over.
type waitRule int

const (
	byWait waitRule = iota
	byObserve
	byWaitAndObserve
)

var (
	goals     = []Goal{Ready, Gone, Migrated}
	waitNames = map[Goal]string{Ready: "Wait", Gone: "WaitCleanup", Migrated: "WaitMigrate"}

	// kubePackage imports this one.
	kubePackage = path.Join(reflect.TypeFor[Graph]().PkgPath(), "../kube")

	// overridesByType has the *overrides of each reflect.Type.
	overridesByType sync.Map
)

func overridesOf(c Deployer) *overrides {
	t := reflect.TypeOf(c)
	known, found := overridesByType.Load(t)
	if !found {
		known, _ = overridesByType.LoadOrStore(t, findOverrides(c))
	}
	return known.(*overrides)
}

// findOverrides looks only at the type of c.
func findOverrides(c Deployer) *overrides {
	t := reflect.TypeOf(c)
	if len(embeddedIn(withoutPointer(t))) == 0 {
		return &overrides{restoreBy: withoutPointer(t)}
	}
	declared := declarations(t)
	observe := declared["Observe"]
	o := &overrides{
		unreachable:      findUnreachable(c, declared),
		restoreBy:        declared["Restore"].by,
		unobservable:     map[Goal]error{},
		waits:            map[Goal]waitRule{},
		unplannedDeploy:  declared["Deploy"].overrides(declared["Plan"]),
		unplannedDestroy: declared["Destroy"].overrides(declared["PlanDestroy"]),
	}
	if deploy := declared["Deploy"]; deploy.overrides(declared["Restore"]) {
		o.deployBy = deploy.by
	}
	if _, ok := c.(Observer); !ok {
		return o
	}
	o.observe = observe.by != reflect.TypeFor[Wrapper]() && observe.by != reflect.TypeFor[Funcs]()
	for _, goal := range goals {
		name := waitNames[goal]
		wait := declared[name]
		if !hasWait(c, goal) || wait.by == observe.by {
			continue
		}
		if wait.overrides(observe) {
			o.unobservable[goal] = fmt.Errorf("%s defines %s but not Observe: %w", wait.by, name, errOnlyBlocks)
		}
		// A type that declares both methods is trusted to give the same answer in each.
		switch {
		case observe.overrides(wait) && declaredBy(wait.by)["Observe"]:
			o.waits[goal] = byObserve
		case wait.overrides(observe) && declaredBy(observe.by)[name]:
			o.waits[goal] = byWait
		default:
			o.waits[goal] = byWaitAndObserve
		}
	}
	return o
}

// findUnreachable finds a method that Go leaves out of the method set, together with the embedded one that it hides.
func findUnreachable(c Deployer, declared map[string]declaration) error {
	t := reflect.TypeOf(c)
	_, isWrapper := c.(wrapper)
	if !isWrapper && declared["Deploy"].depth == 0 && declared["Destroy"].depth == 0 {
		return nil // The type is a component by itself.
	}
	methods, ofPointer := methodsOf(t), methodsOf(reflect.PointerTo(t))
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if _, ok := methods[name]; ok {
			continue
		}
		if _, ok := ofPointer[name]; ok {
			return Terminal(fmt.Errorf("%s has a pointer receiver, so it would never be called: pass a pointer to the %s", name, t))
		}
		// Without a Hibernate, the record stops the workloads.
		if _, isField := withoutPointer(t).FieldByName(name); isWrapper && !isField && name != "Hibernate" {
			return Terminal(fmt.Errorf("%s embeds more than one %s, so none would be called: define %[2]s", t, name))
		}
	}
	return nil
}

// checkReachable refuses a component, or a member of it, with a method that would never be called.
func checkReachable(c Deployer) error {
	if err := overridesOf(c).unreachable; err != nil {
		return err
	}
	return checkMembers(c, checkReachable)
}

// checkRestorable refuses a type whose Deploy has to stand for its Restore, around a component that would not notice.
func checkRestorable(c Deployer) error {
	if by := overridesOf(c).deployBy; by != nil && !restoresUnderDeploy(c) {
		return Terminal(fmt.Errorf("%s defines Deploy, which the embedded Restore would skip: define Restore too", by))
	}
	return nil
}

// restoresUnderDeploy reports whether a Deploy that stands for a Restore does what the Restore of c does.
func restoresUnderDeploy(c Deployer) bool {
	if _, ok := c.(Migrator); !ok || isNil(c) {
		return true
	}
	switch by := overridesOf(c).restoreBy; by {
	case reflect.TypeFor[Wrapper]():
		w, ok := c.(wrapper)
		return ok && restoresUnderDeploy(w.inner()) // The type may call Inner directly.
	case reflect.TypeFor[Funcs](), reflect.TypeFor[Graph](), reflect.TypeFor[sequence]():
		return true
	default:
		return by.PkgPath() == kubePackage
	}
}
