package app

import (
	"context"
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// evidence tells the stored copies of a descriptor and an image from those that a tenant has edited. It is on the
// application's Deployment. The zero value confirms nothing.
type evidence struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Descriptor and Image are the digests of the copies.
	Descriptor string `json:"descriptor"`
	Image      string `json:"image"`
	// Overridable says that the descriptor may have come from a ConfigMap.
	Overridable bool `json:"overridable,omitempty"`
	// Accounts are those that this version or an earlier one has asked for, oldest first.
	Accounts []account `json:"accounts,omitempty"`
}

// account is what the provider's commands need of a [descriptor.ServiceAccount].
type account struct {
	Provider string   `json:"provider"`
	Params   []string `json:"params,omitempty"`
}

func accountsOf(d *descriptor.Descriptor) (all []account) {
	for _, asked := range d.Accounts(descriptor.AppAccount) {
		all = append(all, account{asked.Type, asked.Params})
	}
	return all
}

func (a account) equals(other account) bool {
	return a.Provider == other.Provider && slices.Equal(a.Params, other.Params)
}

func evidenceOn(live *appsv1.Deployment) (e evidence) {
	if json.Unmarshal([]byte(live.Annotations[stored.AppEvidenceAnnotation]), &e) != nil {
		return evidence{}
	}
	return e
}

// evidence returns that of the application itself.
func (l *layout) evidence(ctx context.Context, h *kube.Handle) (evidence, error) {
	live := deploymentNamed(l.name)
	if presence, err := h.Get(ctx, live); presence != kube.Ours {
		return evidence{}, err
	}
	return evidenceOn(live), nil
}

func (e evidence) exists() bool { return e.Descriptor != "" }

func (e evidence) version() Version {
	version, _ := ParseVersion(e.Version) // Zero without evidence.
	return version
}

func (e evidence) confirms(d *descriptor.Descriptor) bool {
	return e.Descriptor == names.Digest(string(d.Text))
}

func (e evidence) confirmsImage(packed []byte) bool { return e.Image == names.Digest(string(packed)) }

// next returns the evidence for the release that follows.
func (e evidence) next(r *release, overridable bool) evidence {
	accounts := slices.Clone(e.Accounts)
	for _, asked := range accountsOf(r.Descriptor) {
		if !slices.ContainsFunc(accounts, asked.equals) {
			accounts = append(accounts, asked)
		}
	}
	return evidence{
		Name: r.Name, Version: r.Version.String(), Descriptor: names.Digest(string(r.Text)), Image: names.Digest(string(r.imageCopy)),
		Overridable: overridable, Accounts: accounts,
	}
}

func (e evidence) putOn(deployment *appsv1.Deployment) {
	text, _ := json.Marshal(e) // It has only strings.
	metav1.SetMetaDataAnnotation(&deployment.ObjectMeta, stored.AppEvidenceAnnotation, string(text))
}
