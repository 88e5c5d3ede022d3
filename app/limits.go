package app

import (
	"fmt"
	"regexp"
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

// resourcesFrom returns the limits and requests that a configuration sets.
func resourcesFrom(config entries) (corev1.ResourceRequirements, error) {
	resources := corev1.ResourceRequirements{Limits: corev1.ResourceList{}, Requests: corev1.ResourceList{}}
	for _, r := range []struct {
		name corev1.ResourceName
		stem string
	}{
		{corev1.ResourceCPU, "container_config/cpu_core"},
		{corev1.ResourceMemory, "container_config/memory"},
		{corev1.ResourceEphemeralStorage, "container_config/storage"},
	} {
		if err := setAmount(resources.Limits, r.name, config, r.stem+"_limit"); err != nil {
			return resources, err
		}
		if err := setAmount(resources.Requests, r.name, config, r.stem+"_request"); err != nil {
			return resources, err
		}
		request := resources.Requests[r.name]
		if limit, limited := resources.Limits[r.name]; limited && request.Cmp(limit) > 0 {
			return resources, fmt.Errorf("%[1]s_request is above %[1]s_limit", r.stem)
		}
	}
	return resources, nil
}

func setAmount(list corev1.ResourceList, name corev1.ResourceName, config entries, path string) error {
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
