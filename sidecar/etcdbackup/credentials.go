package etcdbackup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// files are the keys of the Secret, or the fields of a JSON file that stands in for them. No error quotes a value.
type files map[string]string

func filesOf(data map[string][]byte) files {
	all := files{}
	for key, value := range data {
		all[key] = string(value)
	}
	return all
}

// credentials are what etcd-backup-restore needs in the mounted Secret. Without them it exits as soon as its
// member leads, or fails every initialization.
type credentials struct {
	always []string
	// ways are sets of keys to authenticate with, of which one must be complete.
	ways [][]string
	// rules, if set, has the provider's further rules.
	rules func(files) error
	// inJSON is set if a JSON file has other fields than these keys.
	inJSON *credentials
}

// check follows the program, which reads nothing but the first JSON file if there is one.
func (c credentials) check(secret files) error {
	keys := slices.Sorted(maps.Keys(secret))
	i := slices.IndexFunc(keys, func(key string) bool { return strings.HasSuffix(key, ".json") })
	if i < 0 {
		return c.checkKeys(secret)
	}
	fields, err := secret.decode(keys[i])
	if err == nil {
		err = cmp.Or(c.inJSON, &c).checkKeys(fields)
	}
	if err != nil {
		return fmt.Errorf("%s is read in place of all other keys: %w", keys[i], err)
	}
	return nil
}

func (c credentials) checkKeys(f files) error {
	if err := f.need(c.always...); err != nil {
		return err
	}
	if len(c.ways) > 0 {
		i := slices.IndexFunc(c.ways, func(way []string) bool { return !slices.ContainsFunc(way, f.lacks) })
		if i < 0 {
			described := make([]string, len(c.ways))
			for i, way := range c.ways {
				described[i] = strings.Join(way, " + ")
			}
			return errors.New("keys are missing: the Secret needs either " + strings.Join(described, " or "))
		}
		if err := f.need(c.ways[i]...); err != nil {
			return err
		}
	}
	if c.rules == nil {
		return nil
	}
	return c.rules(f)
}

func (f files) lacks(key string) bool { return f[key] == "" }

// need checks that the keys have values that the program can use as they are.
func (f files) need(keys ...string) error {
	for _, key := range keys {
		// The program trims nothing. It only passes a token on, and base64 ignores line breaks.
		mayEndInNewline := key == tokenKey || key == "storageKey" || key == "storage-key" || strings.HasSuffix(key, ".json")
		switch {
		case f.lacks(key):
			return fmt.Errorf("the key %s is missing", key)
		case strings.HasSuffix(f[key], "\n") && !mayEndInNewline:
			return fmt.Errorf("the value of %s ends in a newline: remove it", key)
		}
	}
	return nil
}

// decode returns the fields of the JSON object under key, as text.
func (f files) decode(key string) (files, error) {
	var object map[string]any
	if json.Unmarshal([]byte(f[key]), &object) != nil {
		return nil, fmt.Errorf("the value of %s is no JSON object", key)
	}
	fields := files{}
	for name, value := range object {
		if value != nil {
			fields[name] = fmt.Sprint(value)
		}
	}
	return fields, nil
}
