package main

import (
	"strings"

	"github.com/deploykit/deploykit/health"
)

const (
	fixImage = "fix the image's name or the pull secret in the owner's spec"
	readLogs = "read why it ends: kubectl logs OBJECT --previous"
)

// waysOut has, by reason, what to do. OBJECT and OWNER stand for those objects' arguments.
var waysOut = map[string]string{
	"Paused":      "kubectl deploykit resume OWNER",
	"ObserveOnly": "kubectl annotate OWNER deploykit.io/observe-only-",
	"RestartHeld": "wait, or kubectl deploykit approve OWNER, with --now to go at once",
	"Migrated":    "finish with kubectl deploykit migrate OWNER --to CONTEXT",
	"OwnerGone":   "create the owner again, or kubectl deploykit leftovers --destroy",
	"NotObserved": "check that its controller is running",
	"NoStatus":    "check that its controller is running",
	"NotOurs":     "kubectl deploykit owner OBJECT says whose it is",
	"NotFound":    "the operator creates it when it is needed, once the nodes before it are ready",
	"Terminating": "check the controllers of its finalizers: kubectl describe OBJECT",

	"ErrImagePull": fixImage, "ImagePullBackOff": fixImage, "InvalidImageName": fixImage,
	"CrashLoopBackOff": readLogs, "Restarted": readLogs,
	"CreateContainerConfigError": "create the ConfigMap or Secret that the message names",
	"Unschedulable":              "make room on a node, or lower the requests",
	"FailedCreate":               "fix the quota, policy or service account that the message names",
	"StorageClassNotFound":       "create the StorageClass",
}

func wayOut(v verdict, object, owner reference) string {
	advice := waysOut[v.Reason]
	switch {
	case v.State == health.Healthy, object == owner && advice != "" && !strings.Contains(advice, "OWNER") && v.Reason != "OwnerGone" && v.Reason != "NotObserved":
		return "" // The object that the owner is waiting for has the advice.
	case object.Kind == "Job" && v.State == health.Failed && owner.Kind != "":
		advice = "fix the cause, and then kubectl deploykit retry OWNER"
	case advice == "" && object != owner && v.State != health.Suspended:
		advice = "kubectl describe OBJECT"
	}
	return strings.NewReplacer("OBJECT", object.asArgument(), "OWNER", owner.asArgument()).Replace(advice)
}
