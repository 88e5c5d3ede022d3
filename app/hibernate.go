package app

import "context"

// Hibernate scales the application to zero. Like Destroy, it needs no registry.
func (a *App) Hibernate(ctx context.Context) error { return a.uninstall.Hibernate(ctx) }
