package main

import (
	"strings"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const (
	fixImage = "fix the image's name or the pull secret in the owner's spec"
	readLogs = "read why it ends: kubectl logs OBJECT --previous"
	runNow   = "fix the cause, and then wait for the next run, or kubectl create job NAME --from OBJECT"
)

// waysOut has what to do, by an owner's state or the reason of an object's health. OBJECT and OWNER stand for those
// objects' arguments.
var waysOut = map[string]string{
	"Paused":            "kubectl deploykit resume OWNER",
	"ObserveOnly":       "kubectl annotate OWNER deploykit.io/observe-only-",
	"RestartHeld":       "wait, or kubectl deploykit approve OWNER, with --now to go at once",
	"Migrated":          "finish with kubectl deploykit migrate OWNER --to CONTEXT",
	"AwaitingState":     "at the source, kubectl deploykit migrate OWNER --to CONTEXT",
	"Hibernated":        "to start it again, end the hibernation in the owner's spec",
	"DeletionProtected": "the deletion cannot be undone: end the reason that the message gives, and the teardown begins",
	"OwnerGone":         "create the owner again, or kubectl deploykit leftovers --destroy",
	"NotObserved":       "check that its controller is running",
	"NoStatus":          "check that its controller is running",
	"NotOurs":           "kubectl deploykit owner OBJECT says whose it is",
	"NotFound":          "the operator creates it when it is needed, once the nodes before it are ready",
	"Terminating":       "check the controllers of its finalizers: kubectl describe OBJECT",

	"ErrImagePull": fixImage, "ImagePullBackOff": fixImage, "InvalidImageName": fixImage,
	"LastRunFailed": runNow, "DrillFailed": runNow,
	"Overdue":          "see what holds up its Job: kubectl describe OBJECT",
	"CrashLoopBackOff": readLogs, "Restarted": readLogs,
	"CreateContainerConfigError": "create the ConfigMap or Secret that the message names",
	"Unschedulable":              "make room on a node, or lower the requests",
	"FailedCreate":               "fix the quota, policy or service account that the message names",
	"StorageClassNotFound":       "create the StorageClass",
}

// ownerWayOut is empty for an owner that fails or waits, since the object that it waits for has the advice.
func ownerWayOut(state reconciler.State, owner reference) string {
	return strings.ReplaceAll(waysOut[string(state)], "OWNER", owner.asArgument())
}

// targetsWayOut is for the record of an owner that is gone, which still lists targets.
func targetsWayOut(r kube.Record) string {
	return "create the owner again and delete it, or, to give the targets up, remove any finalizer and kubectl delete " + configMapOf(r).asArgument()
}

func objectWayOut(v verdict, object reference, of origin) string {
	advice := waysOut[v.Reason]
	switch {
	case v.State == health.Healthy:
		return ""
	case object.Kind == "Job" && v.State == health.Failed && of.Owner.Kind != "":
		advice = "fix the cause, and then kubectl deploykit retry OWNER"
	case advice == "" && v.State != health.Suspended:
		advice = "kubectl describe OBJECT"
	}
	return strings.NewReplacer("OBJECT", object.asArgument(), "OWNER", of.asArgument()).Replace(advice)
}
