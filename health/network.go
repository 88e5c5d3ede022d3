package health

func service(obj fields) Status {
	if obj.at("spec").text("type") != "LoadBalancer" {
		return healthy
	}
	return loadBalancer(obj)
}

func loadBalancer(obj fields) Status {
	if len(obj.at("status").at("loadBalancer").list("ingress")) == 0 {
		return progressing("NoAddress", "no load balancer has reported an address")
	}
	return healthy
}
