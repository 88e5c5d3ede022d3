// Package model tests random lives of two owners who share objects, under faults, against a model of what
// should exist. It runs a few in make test, and many in make soak.
package model
