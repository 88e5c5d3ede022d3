package reconciler

import (
	"cmp"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/restarts"
	"github.com/deploykit/deploykit/reconciler/internal/status"
)

// HeldRestartsNote is the scope's note with the restarts that are held. Each line has a change's ID, a space, and the
// object. [Describe] reads it.
const HeldRestartsNote = stored.HeldRestartsNote

const (
	defaultTurnTimeout       = 10 * time.Minute
	defaultCertificateMargin = 7 * 24 * time.Hour
)

// Restarts holds the changes that replace pods, while all else is applied and repaired. A restart waits until
// all that is set here allows it. The zero value holds nothing. Neither the pods of an owner's first deployment
// nor its deletion are held.
type Restarts[T client.Object] struct {
	// Window returns the owner's maintenance window, or nil for any time.
	Window func(T) *Window
	// NeedsApproval says whether each change must be named in [ApproveAnnotation].
	NeedsApproval func(T) bool

	// MaxConcurrent, if above zero, is how many owners may restart at once. An owner's turn lasts until it is ready
	// again, or is migrated or deleted. While a turn has lasted for longer than TurnTimeout, by default ten minutes, no other begins.
	MaxConcurrent int
	TurnTimeout   time.Duration
	// Namespace holds the ConfigMap with the turns. MaxConcurrent needs it.
	Namespace string

	// CertificateMargin is how long before the expiry of a certificate that pods run with their restart goes ahead,
	// whatever holds it. The default is seven days. It takes [kube.Policy.RestartOnConfigChange].
	CertificateMargin time.Duration
}

// Window is the time in which restarts may begin. It can be a field of your custom resource.
type Window struct {
	// Schedule says when the window opens, in the format of a CronJob, such as "0 3 * * SAT".
	Schedule string `json:"schedule"`
	// Duration is how long it stays open. A rollout that has begun is not stopped when it closes.
	Duration metav1.Duration `json:"duration"`
	// TimeZone is a name such as Europe/Berlin. The default is UTC.
	// +optional
	TimeZone string `json:"timeZone,omitempty"`
}

func (r *Restarts[T]) isOn() bool {
	return r.Window != nil || r.NeedsApproval != nil || r.MaxConcurrent > 0
}

func (r *Restarts[T]) check() error {
	if r.MaxConcurrent < 0 || r.TurnTimeout < 0 || r.CertificateMargin < 0 {
		return errors.New("reconciler: the numbers in Options.Restarts must not be negative")
	}
	if r.MaxConcurrent > 0 && r.Namespace == "" {
		return errors.New("reconciler: Options.Restarts.MaxConcurrent needs a Namespace")
	}
	return nil
}

// newTurns returns nil if any number of owners may restart at once.
func (r *Restarts[T]) newTurns(operator, controller string, c *owners.Client, isProtectable func() bool) *restarts.Turns {
	if r.MaxConcurrent == 0 {
		return nil
	}
	return &restarts.Turns{
		Owners: c, IsProtectable: isProtectable, Limit: r.MaxConcurrent, Timeout: cmp.Or(r.TurnTimeout, defaultTurnTimeout),
		ConfigMap: client.ObjectKey{Namespace: r.Namespace, Name: names.Label("deploykit-turns-"+operator+"-"+controller, validation.DNS1123LabelMaxLength)},
	}
}

func (r *Restarts[T]) newGate(owner T, turns *restarts.Turns, events status.Events) *restarts.Gate {
	gate := &restarts.Gate{Owner: owner, Turns: turns, Events: events, CertificateMargin: cmp.Or(r.CertificateMargin, defaultCertificateMargin)}
	if r.NeedsApproval != nil {
		gate.NeedsApproval = func() bool { return r.NeedsApproval(owner) }
	}
	if r.Window != nil {
		gate.Window = func() *restarts.Window { return (*restarts.Window)(r.Window(owner)) }
	}
	return gate
}

// permissions returns the rights that the options need beside those of the graph.
func (r *Restarts[T]) permissions(ofGraph component.Permissions) (needs component.Permissions) {
	if r.isOn() {
		needs = restarts.Permissions(ofGraph)
	}
	if r.MaxConcurrent > 0 {
		needs = append(needs, component.Allow(r.Namespace, "", "configmaps", "get", "create", "update"))
	}
	return needs
}
