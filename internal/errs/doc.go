// Package errs shortens errors, recognises those of an outage, and turns panics into errors.
package errs
