// Package policies tests that every component honours or refuses each field of a Policy.
package policies
