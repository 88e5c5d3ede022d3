package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const (
	settingPrefix = "SERVICE_"
	moreWebApps   = settingPrefix + "ADDITIONAL_SERVICES"
)

// webApp tells an ingress where to route a path.
type webApp struct {
	Name     string             `json:"name"`
	Port     int32              `json:"port"`
	Location string             `json:"location"`
	Pass     string             `json:"pass"`
	Rewrite  descriptor.AnyText `json:"rewrite,omitempty"`
}

// servicesOf returns the Service for the image's ports, if it has any, and one for each exposed port.
func servicesOf(app string, d *descriptor.Descriptor, image *Image) ([]*corev1.Service, error) {
	ports, err := imagePorts(image)
	if err != nil {
		return nil, err
	}
	webApps, err := webAppsOf(app, image, ports)
	if err != nil {
		return nil, err
	}
	// An additional service may name a port that the image does not expose.
	for _, web := range webApps {
		ports = append(ports, servicePort("tcp", web.Port, web.Port))
	}
	ports = inOrder(ports)

	var services []*corev1.Service
	add := func(name string, kind corev1.ServiceType, ports ...corev1.ServicePort) {
		services = append(services, &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: pod.Labels(app)},
			Spec:       corev1.ServiceSpec{Type: kind, Selector: pod.Labels(app), Ports: ports},
		})
	}
	if len(ports) > 0 {
		add(app, corev1.ServiceTypeClusterIP, ports...)
	}
	if len(webApps) > 0 {
		text, err := json.Marshal(webApps)
		if err != nil {
			return nil, err
		}
		services[0].Annotations = map[string]string{stored.WebAppsAnnotation: string(text)}
	}
	for _, exposed := range d.ExposedPorts {
		name, port := fmt.Sprintf("%s-exposed-%d", app, exposed.Host), servicePort(exposed.Type, exposed.Host, exposed.Container)
		// The same port on TCP and UDP has one name.
		if i := slices.IndexFunc(services, func(s *corev1.Service) bool { return s.Name == name }); i >= 0 {
			services[i].Spec.Ports = append(services[i].Spec.Ports, port)
		} else {
			add(name, corev1.ServiceTypeLoadBalancer, port)
		}
	}
	return services, nil
}

// servicePolicy awaits no address for an exposed port, unless the policy has a rule for Services. The application
// works without one, and a cluster without load balancers would never finish the install.
func servicePolicy(service *corev1.Service, policy kube.Policy) kube.Policy {
	if service.Spec.Type == corev1.ServiceTypeLoadBalancer && policy.Health[schema.GroupKind{Kind: "Service"}] == nil {
		policy.SkipWait = true
	}
	return policy
}

func servicePort(protocol string, port, target int32) corev1.ServicePort {
	return corev1.ServicePort{
		Name: fmt.Sprintf("%s-%d", protocol, port), Protocol: corev1.Protocol(strings.ToUpper(protocol)), Port: port, TargetPort: intstr.FromInt32(target),
	}
}

func imagePorts(image *Image) ([]corev1.ServicePort, error) {
	var ports []corev1.ServicePort
	for _, text := range slices.Sorted(slices.Values(image.ExposedPorts)) {
		port, err := descriptor.ParsePort(text)
		if err != nil {
			return nil, fmt.Errorf("ExposedPorts: %w", err)
		}
		ports = append(ports, servicePort(port.Type, port.Host, port.Container))
	}
	return slices.CompactFunc(ports, hasSameName), nil
}

func hasSameName(a, b corev1.ServicePort) bool { return a.Name == b.Name }

// inOrder returns the ports as the Service has them.
func inOrder(ports []corev1.ServicePort) []corev1.ServicePort {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(ports), func(a, b corev1.ServicePort) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Name, b.Name))
	}), hasSameName)
}

func webAppsOf(app string, image *Image, ports []corev1.ServicePort) ([]webApp, error) {
	variables := image.variables()
	maps.Copy(variables, image.Labels)

	var webApps []webApp
	for _, port := range ports {
		own := fmt.Sprintf("%s%d_", settingPrefix, port.Port)
		setting := func(name string) string {
			if value, found := variables[own+name]; found {
				return value
			}
			return variables[settingPrefix+name]
		}
		tags := strings.Split(variables[settingPrefix+"TAGS"]+","+variables[own+"TAGS"], ",")
		tagged := slices.ContainsFunc(tags, func(tag string) bool { return strings.EqualFold(strings.TrimSpace(tag), "webapp") })
		if tagged && port.Protocol == corev1.ProtocolTCP {
			webApps = append(webApps, webApp{
				Name: setting("NAME"), Port: port.Port, Location: setting("LOCATION"), Pass: setting("PASS"), Rewrite: descriptor.AnyText(setting("REWRITE")),
			})
		}
	}
	more, err := additionalWebApps([]byte(variables[moreWebApps]), inOrder(ports))
	webApps = append(webApps, more...)
	rooted := func(path string) string { return "/" + strings.TrimPrefix(path, "/") }
	for i := range webApps {
		web := &webApps[i]
		web.Name = cmp.Or(web.Name, app)
		web.Location, web.Pass = rooted(cmp.Or(web.Location, web.Name)), rooted(cmp.Or(web.Pass, web.Name))
	}
	return webApps, err
}

func additionalWebApps(list []byte, ports []corev1.ServicePort) ([]webApp, error) {
	if len(list) == 0 {
		return nil, nil
	}
	list, err := manifest.JSON(moreWebApps, list)
	if err != nil {
		return nil, err
	}
	var more []webApp
	if err := json.Unmarshal(list, &more); err != nil {
		return nil, fmt.Errorf("%s: %w", moreWebApps, descriptor.ExplainJSON(err))
	}
	for i := range more {
		if len(ports) > 0 {
			more[i].Port = cmp.Or(more[i].Port, ports[0].Port)
		}
		if err := descriptor.CheckPort("port", more[i].Port); err != nil {
			return nil, fmt.Errorf("%s[%d].%w", moreWebApps, i, err)
		}
	}
	return more, nil
}
