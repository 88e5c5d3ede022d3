package etcdbackup

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// credentials are the keys that etcd-backup-restore needs in the mounted Secret. Without one of them it
// exits as soon as its member leads.
type credentials struct {
	always []string
	// ways are sets of keys to authenticate with, of which one must be complete.
	ways [][]string
	// oneWayOnly says that two complete sets are refused.
	oneWayOnly bool
}

func (c credentials) check(data map[string][]byte) error {
	for key, value := range data {
		if strings.HasSuffix(key, ".json") && len(value) > 0 {
			return nil // The file stands in for the single keys.
		}
	}
	if err := needKeys(data, c.always); err != nil || len(c.ways) == 0 {
		return err
	}
	complete := 0
	described := make([]string, len(c.ways))
	for i, way := range c.ways {
		described[i] = strings.Join(way, " + ")
		if needKeys(data, way) == nil {
			complete++
		}
	}
	switch {
	case complete == 0:
		return errors.New("keys are missing: the Secret needs either " + strings.Join(described, " or "))
	case complete > 1 && c.oneWayOnly:
		return errors.New("the Secret must not have both " + strings.Join(described, " and "))
	default:
		return nil
	}
}

func needKeys(data map[string][]byte, keys []string) error {
	if i := slices.IndexFunc(keys, func(key string) bool { return len(data[key]) == 0 }); i >= 0 {
		return fmt.Errorf("the key %s is missing", keys[i])
	}
	return nil
}
