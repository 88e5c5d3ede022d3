package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
)

// operatorName is Cloudogu's operator, whose place this package takes where a descriptor names it.
const operatorName = "k8s-dogu-operator"

// details are the parts of a descriptor that only the application's own install reads. A mistake in them
// does not keep other applications from reading its registration.
type details struct {
	// readyState is what the first state check compares with.
	readyState                   string
	runAsNonRoot, readOnlyRootFS bool
	capabilities                 []corev1.Capability
	// configMaps has, by index, the volumes that are a ConfigMap.
	configMaps map[int]string
	// ephemeral has the volumes whose NeedsBackup is false. One that does not say may hold data.
	ephemeral                   map[int]bool
	defaults, sensitiveDefaults entries
}

type detailsJSON struct {
	HealthChecks []stateCheckJSON
	HealthCheck  stateCheckJSON
	Security     struct {
		RunAsNonRoot, ReadOnlyRootFileSystem bool
		Capabilities                         struct{ Drop, Add []string }
	}
	Volumes []struct {
		NeedsBackup *bool
		Clients     []volumeClientJSON
	}
	Configuration []settingJSON
}

type stateCheckJSON struct{ Type, State string }

type volumeClientJSON struct {
	Name string
	// Params have another form for each client.
	Params json.RawMessage
}

type settingJSON struct {
	Name              string
	Default           anyText
	Global, Encrypted bool
}

func readDetails(d *Descriptor) (details, error) {
	var file detailsJSON
	if err := json.Unmarshal(d.text, &file); err != nil {
		return details{}, explainJSON(d.text, err)
	}
	read := details{
		runAsNonRoot: file.Security.RunAsNonRoot, readOnlyRootFS: file.Security.ReadOnlyRootFileSystem,
		configMaps: map[int]string{}, ephemeral: map[int]bool{},
	}
	checks := slices.Concat(file.HealthChecks, []stateCheckJSON{file.HealthCheck})
	if i := slices.IndexFunc(checks, func(c stateCheckJSON) bool { return strings.EqualFold(c.Type, "state") }); i >= 0 {
		read.readyState = cmp.Or(checks[i].State, readyState)
	}
	var err error
	if read.capabilities, err = capabilities(file.Security.Capabilities.Drop, file.Security.Capabilities.Add); err != nil {
		return read, err
	}
	for i, volume := range file.Volumes {
		read.ephemeral[i] = volume.NeedsBackup != nil && !*volume.NeedsBackup
		for j, client := range volume.Clients {
			if client.Name != operatorName {
				continue
			}
			if read.configMaps[i], err = client.configMap(); err != nil {
				return read, fmt.Errorf("Volumes[%d].Clients[%d].Params: %w", i, j, err)
			}
		}
	}
	return read, read.setDefaults(file.Configuration)
}

func (c volumeClientJSON) configMap() (string, error) {
	var params struct {
		Type    string
		Content struct{ Name string }
	}
	if err := json.Unmarshal(c.Params, &params); err != nil && c.Params != nil {
		return "", explainJSON(c.Params, err)
	}
	if !strings.EqualFold(params.Type, "configmap") {
		return "", component.Invalid("Type", "%q is not configmap", params.Type)
	}
	return params.Content.Name, check.Name("Content.Name", params.Content.Name, validation.DNS1123SubdomainMaxLength)
}

// setDefaults leaves out global settings, since the global configuration is not the application's to write.
func (d *details) setDefaults(settings []settingJSON) error {
	d.defaults, d.sensitiveDefaults = entries{}, entries{}
	for _, setting := range settings {
		value, path := setting.Default, strings.Trim(setting.Name, "/")
		switch {
		case value == "" || setting.Global:
		case setting.Encrypted:
			d.sensitiveDefaults[path] = []byte(value)
		default:
			d.defaults[path] = []byte(value)
		}
	}
	_, err := resourcesFrom(d.defaults)
	if err = cmp.Or(err, checkFiles(slices.Sorted(maps.Keys(d.defaults))), checkFiles(slices.Sorted(maps.Keys(d.sensitiveDefaults)))); err != nil {
		return component.Invalid("Configuration", "%w", err)
	}
	return nil
}

// anyText is a string that JSON may give as any value, such as a number. It is then taken as it is written.
type anyText string

// UnmarshalJSON implements [json.Unmarshaler].
func (t *anyText) UnmarshalJSON(value []byte) error {
	if json.Unmarshal(value, (*string)(t)) != nil {
		*t = anyText(value)
	}
	return nil
}
