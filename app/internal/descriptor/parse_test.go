package descriptor_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
)

const fullDescriptor = `{
  "Name": "test/wiki", "Version": "1.2-3", "Image": "images.test:5000/wiki", "Logo": {"unused": true},
  "Dependencies": ["mail", {"Type": "dogu", "Name": "official/db", "Version": ">=14"}],
  "Volumes": [{"Name": "data", "Path": "/data/", "Owner": "100", "Group": "101"}, {"Name": "logs", "Path": "/logs", "Group": "5"}],
  "ExposedPorts": [{"Container": 5353, "Host": 53}, {"Type": "UDP", "Container": 5353, "Host": 53}],
  "HealthChecks": [{"Type": "state"}, {"Type": "http", "Port": 8080, "Path": "/up"}],
  "HealthCheck": {"Type": "tcp", "Port": 8080}
}`

func file(name, version string, fields ...string) string {
	head := fmt.Sprintf(`"Name": "test/%s", "Version": %q, "Image": "images.test/%[1]s"`, name, version)
	return "{" + strings.Join(append([]string{head}, fields...), ", ") + "}"
}

func parse(data []byte) (*descriptor.Descriptor, error) {
	return descriptor.Parse(descriptor.File, data)
}

func TestDescriptorReadsTheSameHoweverItWasSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(fullDescriptor)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"plain": fullDescriptor, "BOM": "\ufeff" + fullDescriptor, "CRLF": strings.ReplaceAll(fullDescriptor, "\n", "\r\n"),
		"lower case": strings.ToLower(fullDescriptor), "UTF-16": utf16, "Latin-1": strings.Replace(fullDescriptor, "unused", "\xfc", 1),
	} {
		d, err := parse([]byte(text))
		require.NoError(t, err, name)
		assert.Equal(t, "wiki 1.2-3 [{dogu mail } {dogu db >=14}] [{tcp 5353 53} {udp 5353 53}] [{state 0 } {http 8080 /up} {tcp 8080 }]",
			fmt.Sprintf("%s %s %v %v %v", d.SimpleName(), d.Version, d.Dependencies, d.ExposedPorts, d.HealthChecks), name)
		assert.Equal(t, descriptor.Volume{Name: "data", Path: "/data/", Owner: "100", Group: "101"}, d.Volumes[0], name)
	}
}

func TestBadDescriptorNamesItsField(t *testing.T) {
	with := func(field string) string { return file("wiki", "1", field) }
	for text, want := range map[string]string{
		"":                          "line 1: not JSON",
		"{\n\"Name\": 1,\n]":        "line 2",
		"[]":                        "expected an object, found array",
		"null":                      "Name: must not be empty",
		file("Wiki", "1"):           "Name: ",
		file("wiki", "v1"):          `Version: "v1"`,
		with(`"Name": "../wiki"`):   "Name: ",
		with(`"Version": 1.5`):      "Version: expected a string, found number",
		with(`"Image": "wiki:1"`):   "Image: ",
		with(`"Dependencies": [7]`): "Dependencies[0]: expected an object",
		with(`"Dependencies": [{"name": "a", "version": "~1"}]`):                       "Dependencies[0].Version",
		with(`"Dependencies": [{"name": "a", "type": "dgou"}]`):                        "Dependencies[0].Type",
		with(`"Volumes": [{"Name": "..", "Path": "/a"}]`):                              "Volumes[0].Name",
		with(`"Volumes": [{"Name": "a", "Path": "a"}]`):                                "Volumes[0].Path",
		with(`"Volumes": [{"Name": "a", "Path": "/a", "Group": "staff"}]`):             "Volumes[0].Group",
		with(`"Volumes": [{"Name": "a", "Path": "/a"}, {"Name": "b", "Path": "/a/"}]`): "Volumes[1]: the path /a is there twice",
		with(`"ExposedPorts": [{"Container": 80, "Host": 70000}]`):                     "ExposedPorts[0].Host",
		with(`"HealthChecks": [{"Type": "tcp", "Port": "80"}]`):                        "Port: expected a port number, found string",
		with(`"Logo": "` + strings.Repeat("x", 256<<10) + `"`):                         "limit of 256 KiB",
	} {
		_, err := parse([]byte(text))
		require.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "dogu.json: ")
		assert.True(t, component.IsTerminal(err), want)
	}
}

func FuzzDescriptor(f *testing.F) {
	f.Add([]byte(fullDescriptor))
	f.Add([]byte(file("wiki", "1", `"ServiceAccounts": [{"Type": "db", "Params": ["rw"]}]`, `"ExposedCommands": [{"Name": "pre-upgrade", "Command": "/pre"}]`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := parse(data)
		if err != nil {
			require.True(t, component.IsTerminal(err))
			return
		}
		require.Regexp(t, `^[a-z][-a-z0-9]*$`, d.SimpleName())
		require.False(t, d.Version.IsZero())
		if json.Valid(data) {
			_, err = parse(append([]byte("\ufeff"), data...))
			require.NoError(t, err)
		}
	})
}
