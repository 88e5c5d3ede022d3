package app

import (
	"strings"

	"github.com/deploykit/deploykit/app/internal/settings"
)

// Section is a part of what is stored about an application. Each is one object, and so is written at once.
type Section string

// The sections. The first three are ConfigMaps, and the others Secrets.
const (
	// SectionRequest has the descriptor that is wanted, as dogu.json.
	SectionRequest Section = "request"
	// SectionRegistration has the descriptor that is installed, as dogu.json.
	SectionRegistration Section = "registration"
	// SectionConfig has public.pem, [Values.Config], and what others add.
	SectionConfig Section = "config"
	// SectionSetup has what a set-up tool has handed over.
	SectionSetup Section = "setup"
	// SectionAccounts has credentials, as sa-<provider>/<key>.
	SectionAccounts Section = "accounts"
)

// Store lays registration and configuration out in ConfigMaps and Secrets. It does no I/O. Entries are keyed
// by paths such as "container_config/memory_limit", and data by the object's keys.
//
// Applications that share a namespace must share a layout.
type Store interface {
	// Name returns the name of a section's object.
	Name(app string, section Section) string
	// Encode returns the data for entries, and Decode reverses that.
	Encode(section Section, entries map[string][]byte) (data map[string][]byte, err error)
	Decode(section Section, data map[string][]byte) (entries map[string][]byte, err error)
	// File returns where the application finds a key of the data, relative to its configuration's folder.
	File(section Section, key string) string
}

// FlatStore is the default [Store]. Its objects are named "<app>-<section>", and have a key for each entry:
// the path, with a dot for a slash. In the configuration and the set-up secrets, a dot in a name is doubled.
// The application finds each entry as a file at its path.
type FlatStore struct{}

// Name implements [Store].
func (FlatStore) Name(app string, section Section) string { return app + "-" + string(section) }

// Encode implements [Store].
func (FlatStore) Encode(section Section, entries map[string][]byte) (map[string][]byte, error) {
	data := make(map[string][]byte, len(entries))
	for path, value := range entries {
		if section == SectionSetup || section == SectionConfig && path != publicKeyEntry {
			data[settings.KeyOf(path)] = value
		} else {
			data[settings.FlatKey(path)] = value
		}
	}
	return data, nil
}

// Decode implements [Store].
func (s FlatStore) Decode(section Section, data map[string][]byte) (map[string][]byte, error) {
	entries := make(map[string][]byte, len(data))
	for key, value := range data {
		entries[s.File(section, key)] = value
	}
	return entries, nil
}

// File implements [Store].
func (FlatStore) File(section Section, key string) string {
	switch {
	case section == SectionRequest, section == SectionRegistration, section == SectionConfig && key == publicKeyEntry:
		return key
	case section == SectionAccounts:
		// A provider's own keys may have dots.
		return strings.Replace(key, ".", "/", 1)
	default:
		return settings.PathOf(key)
	}
}
