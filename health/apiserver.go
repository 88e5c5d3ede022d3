package health

func namespace(obj fields) Status {
	if obj.at("status").text("phase") == "Terminating" {
		return terminating(obj)
	}
	return healthy
}

func definition(obj fields) Status {
	names, established := obj.condition("NamesAccepted"), obj.condition("Established").isTrue()
	switch {
	case names.isFalse() && established:
		// It is still served, under its earlier names.
		return names.as(Degraded)
	case names.isFalse():
		return names.as(Failed)
	case established:
		return healthy
	default:
		return progressing("NotEstablished", "the API server does not serve the kind yet")
	}
}

func apiService(obj fields) Status {
	switch c := obj.condition("Available"); {
	case c.isTrue():
		return healthy
	case c == nil:
		return unobserved
	default:
		// Every aggregated server is unavailable while its pods start.
		return c.as(Progressing)
	}
}
