package descriptor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
)

const (
	// OperatorName is Cloudogu's operator, whose place deploykit takes where a descriptor names it.
	OperatorName = "k8s-dogu-operator"
	// Ready is the state of an application that has started, unless its descriptor names another.
	Ready = "ready"
)

// Details are the parts of a descriptor that only the application's own install reads. A mistake in them
// does not keep other applications from reading its registration.
type Details struct {
	// ReadyState is what the first state check compares with, or "" if there is no such check.
	ReadyState                   string
	RunAsNonRoot, ReadOnlyRootFS bool
	// Capabilities are those to add to a container that drops all.
	Capabilities []corev1.Capability
	// ConfigMaps has, by index, the volumes that are a ConfigMap.
	ConfigMaps map[int]string
	// Ephemeral has the volumes whose NeedsBackup is false. One that does not say may hold data.
	Ephemeral map[int]bool
	// Defaults are those of the settings that are neither global nor encrypted.
	Defaults settings.Entries
}

type detailsJSON struct {
	healthJSON
	Security struct {
		RunAsNonRoot, ReadOnlyRootFileSystem bool
		Capabilities                         struct{ Drop, Add []string }
	}
	Volumes []struct {
		NeedsBackup *bool
		Clients     []volumeClientJSON
	}
	Configuration []settingJSON
}

type healthJSON struct {
	HealthChecks []stateCheckJSON
	HealthCheck  stateCheckJSON
}

type stateCheckJSON struct{ Type, State string }

type volumeClientJSON struct {
	Name string
	// Params have another form for each client.
	Params json.RawMessage
}

type settingJSON struct {
	Name              string
	Default           AnyText
	Global, Encrypted bool
}

// Details reads and checks the descriptor's details.
func (d *Descriptor) Details() (Details, error) {
	var file detailsJSON
	if err := json.Unmarshal(d.Text, &file); err != nil {
		return Details{}, ExplainJSON(err)
	}
	read := Details{
		RunAsNonRoot: file.Security.RunAsNonRoot, ReadOnlyRootFS: file.Security.ReadOnlyRootFileSystem,
		ReadyState: ReadyStateOf(d.Text), ConfigMaps: map[int]string{}, Ephemeral: map[int]bool{},
	}
	var err error
	if read.Capabilities, err = capabilities(file.Security.Capabilities.Drop, file.Security.Capabilities.Add); err != nil {
		return read, err
	}
	for i, volume := range file.Volumes {
		read.Ephemeral[i] = volume.NeedsBackup != nil && !*volume.NeedsBackup
		for j, client := range volume.Clients {
			if client.Name != OperatorName {
				continue
			}
			if read.ConfigMaps[i], err = client.configMap(); err != nil {
				return read, fmt.Errorf("Volumes[%d].Clients[%d].Params: %w", i, j, err)
			}
		}
	}
	return read, read.setDefaults(file.Configuration)
}

// ReadyStateOf returns [Details.ReadyState] from a descriptor's JSON. One that cannot be read has none.
func ReadyStateOf(text []byte) string {
	var file healthJSON
	if json.Unmarshal(text, &file) != nil {
		return ""
	}
	for _, check := range append(file.HealthChecks, file.HealthCheck) {
		if strings.EqualFold(check.Type, "state") {
			return cmp.Or(check.State, Ready)
		}
	}
	return ""
}

func (c volumeClientJSON) configMap() (string, error) {
	var params struct {
		Type    string
		Content struct{ Name string }
	}
	if err := json.Unmarshal(c.Params, &params); err != nil && c.Params != nil {
		return "", ExplainJSON(err)
	}
	if !strings.EqualFold(params.Type, "configmap") {
		return "", component.Invalid("Type", "%q is not configmap", params.Type)
	}
	return params.Content.Name, check.Name("Content.Name", params.Content.Name, validation.DNS1123SubdomainMaxLength)
}

func (d *Details) setDefaults(configuration []settingJSON) error {
	d.Defaults = settings.Entries{}
	for _, setting := range configuration {
		if setting.Default != "" && !setting.Global && !setting.Encrypted {
			d.Defaults[strings.Trim(setting.Name, "/")] = []byte(setting.Default)
		}
	}
	_, err := settings.Resources(d.Defaults)
	if err = cmp.Or(err, settings.CheckPaths(d.Defaults)); err != nil {
		return component.Invalid("Configuration", "%w", err)
	}
	return nil
}

// AnyText is a string that JSON may give as any value, such as a number. It is then taken as it is written.
type AnyText string

// UnmarshalJSON implements [json.Unmarshaler].
func (t *AnyText) UnmarshalJSON(value []byte) error {
	if json.Unmarshal(value, (*string)(t)) != nil {
		*t = AnyText(value)
	}
	return nil
}
