package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	webAppsAnnotation = "k8s-dogu-operator.cloudogu.com/ces-services"
	moreWebApps       = "SERVICE_ADDITIONAL_SERVICES"
)

// webApp tells an ingress where to route a path.
type webApp struct {
	Name     string `json:"name"`
	Port     int32  `json:"port"`
	Location string `json:"location"`
	Pass     string `json:"pass"`
}

// services returns the Service for the image's ports, if it has any, and one for each exposed port.
func (a *App) services(d *Descriptor, image *Image) ([]*corev1.Service, error) {
	ports, err := imagePorts(image)
	if err != nil {
		return nil, err
	}
	webApps, err := a.webApps(image, ports)
	if err != nil {
		return nil, err
	}
	// An additional service may name a port that the image does not expose.
	for _, web := range webApps {
		ports = append(ports, servicePort("tcp", web.Port, web.Port))
	}
	slices.SortFunc(ports, func(a, b corev1.ServicePort) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Name, b.Name))
	})
	ports = slices.CompactFunc(ports, func(a, b corev1.ServicePort) bool { return a.Name == b.Name })

	var services []*corev1.Service
	add := func(name string, kind corev1.ServiceType, ports ...corev1.ServicePort) {
		services = append(services, &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: a.labels()},
			Spec:       corev1.ServiceSpec{Type: kind, Selector: a.labels(), Ports: ports},
		})
	}
	if len(ports) > 0 {
		add(a.name, corev1.ServiceTypeClusterIP, ports...)
	}
	if len(webApps) > 0 {
		text, err := json.Marshal(webApps)
		if err != nil {
			return nil, err
		}
		services[0].Annotations = map[string]string{webAppsAnnotation: string(text)}
	}
	for _, exposed := range d.ExposedPorts {
		name, port := fmt.Sprintf("%s-exposed-%d", a.name, exposed.Host), servicePort(exposed.Type, exposed.Host, exposed.Container)
		// The same port on TCP and UDP has one name.
		if i := slices.IndexFunc(services, func(s *corev1.Service) bool { return s.Name == name }); i >= 0 {
			services[i].Spec.Ports = append(services[i].Spec.Ports, port)
		} else {
			add(name, corev1.ServiceTypeLoadBalancer, port)
		}
	}
	return services, nil
}

func servicePort(protocol string, port, target int32) corev1.ServicePort {
	return corev1.ServicePort{
		Name: fmt.Sprintf("%s-%d", protocol, port), Protocol: corev1.Protocol(strings.ToUpper(protocol)), Port: port, TargetPort: intstr.FromInt32(target),
	}
}

func imagePorts(image *Image) ([]corev1.ServicePort, error) {
	var ports []corev1.ServicePort
	for _, text := range slices.Sorted(slices.Values(image.ExposedPorts)) {
		digits, protocol, _ := strings.Cut(strings.ToLower(text), "/")
		number, err := strconv.ParseUint(digits, 10, 16)
		port := ExposedPort{Type: cmp.Or(protocol, "tcp"), Container: int32(number), Host: int32(number)}
		if _, invalid := port.check(); err != nil || invalid != nil {
			return nil, fmt.Errorf("ExposedPorts: %q is not a port such as 8080 or 53/udp", text)
		}
		ports = append(ports, servicePort(port.Type, port.Host, port.Container))
	}
	return slices.CompactFunc(ports, func(a, b corev1.ServicePort) bool { return a.Name == b.Name }), nil
}

func (a *App) webApps(image *Image, ports []corev1.ServicePort) ([]webApp, error) {
	settings := map[string]string{}
	for _, entry := range image.Env {
		name, value, _ := strings.Cut(entry, "=")
		settings[name] = value
	}
	for name, value := range image.Labels {
		settings[name] = value
	}

	var webApps []webApp
	for _, port := range ports {
		setting := func(name string) string {
			if own, found := settings[fmt.Sprintf("SERVICE_%d_%s", port.Port, name)]; found {
				return own
			}
			return settings["SERVICE_"+name]
		}
		tagged := slices.ContainsFunc(strings.Split(setting("TAGS"), ","), func(tag string) bool { return strings.TrimSpace(tag) == "webapp" })
		if tagged && port.Protocol == corev1.ProtocolTCP {
			webApps = append(webApps, webApp{Name: setting("NAME"), Port: port.Port, Location: setting("LOCATION"), Pass: setting("PASS")})
		}
	}
	if text := []byte(settings[moreWebApps]); len(text) > 0 {
		var more []webApp
		if err := json.Unmarshal(text, &more); err != nil {
			return nil, fmt.Errorf("%s: %w", moreWebApps, explainJSON(text, err))
		}
		if err := checkEach(moreWebApps, more, func(web webApp) (string, error) { return "", checkPort("port", web.Port) }); err != nil {
			return nil, err
		}
		webApps = append(webApps, more...)
	}
	for i := range webApps {
		web := &webApps[i]
		web.Name = cmp.Or(web.Name, a.name)
		web.Location, web.Pass = cmp.Or(web.Location, "/"+web.Name), cmp.Or(web.Pass, "/"+web.Name)
	}
	return webApps, nil
}
