package template

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// place says where in a container a value is, as far as that matters to the kubelet's $(NAME).
// The items of a list are at the list's place.
type place int

const (
	elsewhere place = iota
	inContainer
	inVariable
	inMount
	inProbe
	inProbeExec
	// expanded is a text that the kubelet expands. The command of a lifecycle hook is none.
	expanded
)

var placesByField = map[place]map[string]place{
	elsewhere: {"containers": inContainer, "initContainers": inContainer, "ephemeralContainers": inContainer, "env": inVariable},
	inContainer: {
		"command": expanded, "args": expanded, "env": inVariable, "volumeMounts": inMount,
		"livenessProbe": inProbe, "readinessProbe": inProbe, "startupProbe": inProbe,
	},
	inVariable:  {"value": expanded},
	inMount:     {"subPathExpr": expanded},
	inProbe:     {"exec": inProbeExec},
	inProbeExec: {"command": expanded},
}

var placesByType = map[reflect.Type]place{
	reflect.TypeFor[corev1.Container]():          inContainer,
	reflect.TypeFor[corev1.EphemeralContainer](): inContainer,
	reflect.TypeFor[corev1.EnvVar]():             inVariable,
	reflect.TypeFor[corev1.VolumeMount]():        inMount,
	reflect.TypeFor[corev1.Probe]():              inProbe,
}

// under returns the place of a field, by its name in JSON.
func (p place) under(field string) place {
	if next, known := placesByField[p][field]; known {
		return next
	}
	return placesByField[elsewhere][field]
}

// ofField is under for a field of a struct. Outside a container, the field's type says enough.
func (p place) ofField(parent reflect.Type, i int) place {
	if p == elsewhere {
		return p
	}
	name, _, _ := strings.Cut(parent.Field(i).Tag.Get("json"), ",")
	if name == "" {
		return p // It is inlined.
	}
	return p.under(name)
}

// ofMap takes a map with an image for a container, as custom resources have those under any name.
func (p place) ofMap(hasImage bool) place {
	if p == elsewhere && hasImage {
		return inContainer
	}
	return p
}
