package rights

import (
	"cmp"
)

// handlers are the places in a container that have an exec, httpGet or tcpSocket.
var handlers = [][]string{{"livenessProbe"}, {"readinessProbe"}, {"startupProbe"}, {"lifecycle", "postStart"}, {"lifecycle", "preStop"}}

// inPodsContainer also judges the settings that the container takes from the pod.
func inPodsContainer(pod, c node) *WideningError {
	security := c.at("securityContext")
	security.before, security.after = effectiveSecurity(pod.before, c.before), effectiveSecurity(pod.after, c.after)
	found := cmp.Or(inSecurityContext(security), inContainer(pod, c))
	if found != nil || c.before != nil {
		return found
	}
	// A new container must be as restricted as one of those that the pod had.
	for _, other := range containersOf(pod.before) {
		security.before = effectiveSecurity(pod.before, other)
		if found = inSecurityContext(security); found == nil {
			break
		}
	}
	return found
}

func inContainer(pod, c node) *WideningError {
	found := cmp.Or(
		inSecurityContext(c.at("securityContext")),
		first(c.at("ports").items("name"), func(port node) *WideningError {
			return port.at("hostPort").changedIf(port.at("hostPort").after != nil && !isZero(port.at("hostPort").after), reachesNode)
		}),
		first(handlers, func(path []string) *WideningError {
			const effect = "has the node send requests to another host"
			return cmp.Or(c.at(path...).at("httpGet", "host").set(effect), c.at(path...).at("tcpSocket", "host").set(effect))
		}),
		inMounts(pod, c),
		inSources(c),
	)
	if held := rightsOf(pod, c.after); found == nil && held != "" {
		return inProgram(pod, c, "chooses what runs with "+held)
	}
	return found
}

// inSources refuses to read a Secret or ConfigMap that the change's author could not read.
func inSources(c node) *WideningError {
	if !c.elsewhere {
		return nil
	}
	return cmp.Or(c.at("envFrom").added(reachesData), first(c.at("env").items("name"), func(variable node) *WideningError {
		return cmp.Or(variable.at("valueFrom", "secretKeyRef").set(reachesData), variable.at("valueFrom", "configMapKeyRef").set(reachesData))
	}))
}

// inProgram is for a container with rights, which whoever chooses its code would have too.
func inProgram(pod, c node, effect string) *WideningError {
	return cmp.Or(
		first([]string{"image", "command", "args", "workingDir", "envFrom"}, func(field string) *WideningError { return c.at(field).changed(effect) }),
		first(handlers, func(path []string) *WideningError { return c.at(path...).at("exec").set(effect) }),
		inVariables(c, effect),
		first(c.at("volumeMounts").items("mountPath"), func(mount node) *WideningError {
			volume := node{before: volumeOf(pod.before, mount.before), after: volumeOf(pod.after, mount.after)}
			bringsFiles := valueAt(volume.after, "emptyDir") == nil || isMountedByAnother(pod, c, mount.after)
			isResized := mount.isSame() && valueAt(volume.before, "emptyDir") != nil && valueAt(volume.after, "emptyDir") != nil
			return mount.widensIf(bringsFiles && !isResized && (!mount.isSame() || !volume.isSame()), effect)
		}),
	)
}
