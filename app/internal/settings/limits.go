package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

var (
	binarySize  = regexp.MustCompile(`^([0-9]{1,18})([bkmgBKMG])$`)
	binaryUnits = map[string]string{"b": "", "k": "Ki", "m": "Mi", "g": "Gi"}
	// plainQuantity leaves out exponents, since one of many digits takes the parser minutes.
	plainQuantity = regexp.MustCompile(`^[0-9.]{1,20}([mkMGT]|[KMGT]i)?$`)
)

// resourceStems start the paths of each resource's limit and request.
var resourceStems = map[corev1.ResourceName]string{
	corev1.ResourceCPU:              "container_config/cpu_core",
	corev1.ResourceMemory:           "container_config/memory",
	corev1.ResourceEphemeralStorage: "container_config/storage",
}

var errAboveLimit = errors.New("above")

// Resources returns the limits and requests that a configuration sets.
func Resources(config Entries) (corev1.ResourceRequirements, error) {
	resources := corev1.ResourceRequirements{Limits: corev1.ResourceList{}, Requests: corev1.ResourceList{}}
	for _, name := range slices.Sorted(maps.Keys(resourceStems)) {
		if err := setResource(&resources, name, config); err != nil {
			return resources, err
		}
	}
	return resources, nil
}

func setResource(resources *corev1.ResourceRequirements, name corev1.ResourceName, config Entries) error {
	stem := resourceStems[name]
	if err := cmp.Or(setAmount(resources.Limits, name, config, stem+"_limit"), setAmount(resources.Requests, name, config, stem+"_request")); err != nil {
		return err
	}
	request := resources.Requests[name]
	if limit, limited := resources.Limits[name]; limited && request.Cmp(limit) > 0 {
		return fmt.Errorf("%s_request is %w %s_limit", stem, errAboveLimit, stem)
	}
	return nil
}

// WithDefaults returns given, and the defaults that fit beside it. A default request above a given limit does
// not fit, and neither does a default limit below a given request.
func WithDefaults(defaults, given Entries) Entries {
	all, compatible := Overlay(defaults, given), maps.Clone(defaults)
	for name, stem := range resourceStems {
		trial := corev1.ResourceRequirements{Limits: corev1.ResourceList{}, Requests: corev1.ResourceList{}}
		if errors.Is(setResource(&trial, name, all), errAboveLimit) {
			delete(compatible, stem+"_limit")
			delete(compatible, stem+"_request")
		}
	}
	return Overlay(compatible, given)
}

func setAmount(list corev1.ResourceList, name corev1.ResourceName, config Entries, path string) error {
	text := strings.TrimSpace(string(config[path]))
	if text == "" {
		return nil
	}
	// To Kubernetes, 512m of memory would be half a byte.
	if size := binarySize.FindStringSubmatch(text); size != nil && name != corev1.ResourceCPU {
		text = size[1] + binaryUnits[strings.ToLower(size[2])]
	} else if !plainQuantity.MatchString(text) || name != corev1.ResourceCPU && !strings.HasSuffix(text, "i") && strings.Trim(text, "0123456789") != "" {
		return fmt.Errorf("%s: %q is not an amount such as 0.5 for cores, or 512m for 512 MiB", path, text)
	}
	amount, err := resource.ParseQuantity(text)
	if err != nil {
		return fmt.Errorf("%s: %q: %w", path, text, err)
	}
	list[name] = amount
	return nil
}
