// Quickstart takes a backup stack through its whole life, on two real API servers: make demo.
//
// stack.go is what an operator's author writes. The rest sets the stage, and checks each claim.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo failed:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	fmt.Println("Starting two control planes: real etcd and kube-apiserver, on loopback.")
	fmt.Println("Stand-ins play the workload, Job and garbage controllers, and Gardener's. No container runs.")
	d := &demo{}
	for _, s := range []**site{&d.source, &d.destination} {
		started, err := startSite(ctx)
		if err != nil {
			return err
		}
		defer started.stop()
		*s = started
	}
	for _, act := range []struct {
		title string
		play  func(context.Context) error
	}{
		{"Deploy", d.deploy},
		{"Deploy again", d.idle},
		{"Repair drift", d.repair},
		{"Plan a new schedule", d.plan},
		{"Migrate to the second control plane", d.migrate},
		{"Destroy", d.destroy},
	} {
		fmt.Printf("\n== %s\n", act.title)
		if err := act.play(ctx); err != nil {
			return fmt.Errorf("%s: %w", act.title, err)
		}
	}
	return nil
}

type demo struct{ source, destination *site }

const nightly = "0 2 * * *"

var showProgress = component.WithProgress(func(status component.NodeStatus) {
	if status.Phase != component.Waiting {
		fmt.Printf("  %-9s %s\n", status.Name, status.Phase)
	}
})

// claim prints what the demo has seen, and fails if it is not what it should be.
func claim(holds bool, format string, args ...any) error {
	if !holds {
		return fmt.Errorf("untrue: "+format, args...)
	}
	fmt.Printf("  ok: "+format+"\n", args...)
	return nil
}

// inTurn calls verbs until one fails.
func inTurn(ctx context.Context, verbs ...func(context.Context) error) error {
	for _, verb := range verbs {
		if err := verb(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d *demo) deploy(ctx context.Context) error {
	g := d.source.stack(nightly, showProgress)
	if err := inTurn(ctx, g.Deploy, g.Wait); err != nil {
		return err
	}
	containers, err := d.source.containers(ctx)
	return errors.Join(err, claim(containers == "shop backup", "the Deployment has the containers: %s", containers))
}

func (d *demo) idle(ctx context.Context) error {
	d.source.tap.Reset()
	g := d.source.stack(nightly)
	err := inTurn(ctx, g.Deploy, g.Wait)
	requests := len(d.source.tap.Requests())
	return errors.Join(err, claim(requests == 0, "%d requests", requests))
}

func (d *demo) repair(ctx context.Context) error {
	schedule := &batchv1.CronJob{}
	if err := d.source.tamper(ctx, "shop-backup", schedule, `{"spec":{"schedule":"@yearly"}}`); err != nil {
		return err
	}
	fmt.Printf("  someone sets the schedule to %q\n", schedule.Spec.Schedule)
	d.source.tap.Reset()
	if err := d.source.stack(nightly).Deploy(ctx); err != nil {
		return err
	}
	err := d.source.admin.Get(ctx, client.ObjectKeyFromObject(schedule), schedule)
	writes := len(d.source.tap.Writes())
	return errors.Join(err, claim(schedule.Spec.Schedule == nightly && writes == 1, "it is %q again, by %d write", schedule.Spec.Schedule, writes))
}

func (d *demo) plan(ctx context.Context) error {
	d.source.tap.Reset()
	plan, err := d.source.stack("@hourly").Plan(ctx)
	for line := range strings.Lines(plan.String()) {
		fmt.Print("  ", line)
	}
	writes := len(d.source.tap.Writes())
	return errors.Join(err, claim(len(plan) == 1 && writes == 0, "%d change planned, %d writes", len(plan), writes))
}

func (d *demo) migrate(ctx context.Context) error {
	var exported, imported component.State
	old, moved := d.source.stack(nightly), d.destination.stack(nightly)
	err := inTurn(ctx, old.Migrate, old.WaitMigrate,
		func(ctx context.Context) error { return old.Export(ctx, &exported) },
		func(ctx context.Context) error {
			data, err := json.Marshal(exported)
			if err == nil {
				err = json.Unmarshal(data, &imported)
			}
			return errors.Join(err, moved.Restore(ctx, &imported))
		},
		moved.Wait)
	if err != nil {
		return err
	}
	before, errBefore := password(ctx, old)
	after, errAfter := password(ctx, moved)
	here, there := d.source.plane.Runs(namespace, "shop-init"), d.destination.plane.Runs(namespace, "shop-init")
	return errors.Join(errBefore, errAfter,
		claim(errors.Is(old.Deploy(ctx), component.ErrMigrated), "the source is passive, and refuses Deploy"),
		claim(len(before) > 0 && bytes.Equal(before, after), "the password is the same"),
		claim(here == 1 && there == 0, "runs of the Job: %d at the source, %d at the destination", here, there))
}

func (d *demo) destroy(ctx context.Context) error {
	old, moved := d.source.stack(nightly), d.destination.stack(nightly)
	if err := inTurn(ctx, old.Destroy, old.WaitCleanup, moved.Destroy, moved.WaitCleanup); err != nil {
		return err
	}
	containers, errContainers := d.destination.containers(ctx)
	left, errLeft := d.destination.leftovers(ctx)
	return errors.Join(errContainers, errLeft,
		claim(!d.source.backupsDeleted() && d.destination.backupsDeleted(), "the destination has deleted the backups, and the source has not"),
		claim(containers == "shop", "the Deployment has the containers: %s", containers),
		claim(left == "Secret/shop-repository", "all that is left is data: %s", left))
}
