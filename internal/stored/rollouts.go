package stored

// RolloutsNote is the scope's note with the restarts that have been let go.
const RolloutsNote = "deploykit.io/rollouts"
