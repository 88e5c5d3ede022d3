package health

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	gardenerCore       = "core.gardener.cloud"
	gardenerExtensions = "extensions.gardener.cloud"

	operationAnnotation = "gardener.cloud/operation"
	timestampAnnotation = "gardener.cloud/timestamp"
)

var (
	operationKinds  = sets.New("BackupBucket", "BackupEntry", "Shoot")
	operationStates = sets.New("Pending", "Processing", "Succeeded", "Error", "Failed", "Aborted")
	// hopelessCodes are the error codes that retrying cannot help.
	hopelessCodes = sets.New(
		"ERR_CONFIGURATION_PROBLEM",
		"ERR_INFRA_DEPENDENCIES",
		"ERR_INFRA_QUOTA_EXCEEDED",
		"ERR_INFRA_RATE_LIMITS_EXCEEDED",
		"ERR_INFRA_UNAUTHENTICATED",
		"ERR_INFRA_UNAUTHORIZED",
		"ERR_PROBLEMATIC_WEBHOOK",
	)
)

// reportsLastOperation also goes by the status's shape, since other groups embed Gardener's status type.
func reportsLastOperation(kind schema.GroupKind, obj fields) bool {
	return kind.Group == gardenerExtensions ||
		kind.Group == gardenerCore && operationKinds.Has(kind.Kind) ||
		operationStates.Has(obj.at("status").at("lastOperation").text("state"))
}

func lastOperation(obj fields) Status {
	status := obj.at("status")
	operation, errs := status.at("lastOperation"), status.items("lastErrors")
	if err := status.at("lastError"); err != nil {
		errs = append(errs, err)
	}
	requested, err := requestTime(obj)
	s, pending := pendingRequest(obj, requested)
	switch {
	case pending:
		return withEarlierError(s, errs)
	case err != nil:
		return Status{Degraded, "InvalidTimestamp", "annotation " + timestampAnnotation + " is not an RFC 3339 time"}
	}
	state := operation.text("state")
	// An error stays in the status while the next attempt runs, and the gardenlet gives it no time.
	if s, ok := currentError(errs, requested); ok && state != "Processing" && state != "Pending" {
		return s
	}
	message := explain(fmt.Sprintf("operation %s is in state %s", operation.text("type"), state), operation.text("description"))
	switch {
	case operation == nil:
		return withEarlierError(progressing("NoOperation", "no operation has started"), errs)
	case state == "Error" || state == "Failed" || state == "Aborted":
		return Status{Degraded, "Operation" + state, message}
	case state == "Succeeded" && len(errs) == 0:
		return healthy
	default:
		return withEarlierError(Status{Progressing, "Operation" + state, message}, errs)
	}
}

// requestTime is cut to seconds, the precision of the times in a status. It is zero without the annotation.
func requestTime(obj fields) (time.Time, error) {
	text := obj.at("metadata").at("annotations").text(timestampAnnotation)
	if text == "" {
		return time.Time{}, nil
	}
	t, err := time.Parse(time.RFC3339Nano, text)
	return t.Truncate(time.Second), err
}

// pendingRequest reports whether the status is the answer to an earlier request than the latest.
func pendingRequest(obj fields, requested time.Time) (Status, bool) {
	if name := obj.at("metadata").at("annotations").text(operationAnnotation); name != "" {
		return progressing("OperationRequested", "operation %s is pending", name), true
	}
	if obj.behind() {
		return unobserved, true
	}
	// A time that is absent parses as zero, which is before any request.
	if operation := obj.at("status").at("lastOperation"); operation != nil && updateTime(operation).Before(requested) {
		return progressing("OperationRequested", "the last operation is older than the request"), true
	}
	return Status{}, false
}

// currentError skips errors from before the request.
func currentError(errs []fields, requested time.Time) (s Status, found bool) {
	for _, err := range errs {
		if t := updateTime(err); !t.IsZero() && t.Before(requested) {
			continue
		}
		message := cmp.Or(err.text("description"), "the last operation reported an error")
		for _, item := range err.list("codes") {
			if code, _ := item.(string); hopelessCodes.Has(code) {
				return Status{Failed, code, message}, true
			}
		}
		if !found {
			s, found = Status{Degraded, "OperationError", message}, true
		}
	}
	return s, found
}

func withEarlierError(s Status, errs []fields) Status {
	if len(errs) > 0 {
		s.Message += "; last error: " + errs[0].text("description")
	}
	return s
}

func updateTime(report fields) time.Time {
	t, _ := time.Parse(time.RFC3339, report.text("lastUpdateTime"))
	return t
}
