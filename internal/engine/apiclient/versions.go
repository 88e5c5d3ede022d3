package apiclient

// MisfitsOtherVersion reports whether an apply has failed on a field that its own version has, but that the version
// in one of the object's managedFields lacks.
func MisfitsOtherVersion(err error) bool {
	return says(err, "field not declared in schema") && !misfitsSchema(err)
}
