package resticexec

import "strconv"

// ExitCode is how restic has ended. It also reads the outcome of a Job that runs restic itself:
//
//	resticexec.ExitCode(outcome.ExitCode) == resticexec.WrongPassword
type ExitCode int32 //nolint:errname // It is a code first.

// The codes that restic gives a meaning. Any other failure is 1.
//
//nolint:errname // They are codes first.
const (
	// Incomplete says that a backup could not read some files.
	Incomplete    ExitCode = 3
	NoRepository  ExitCode = 10
	Locked        ExitCode = 11
	WrongPassword ExitCode = 12
	Interrupted   ExitCode = 130
)

func (c ExitCode) Error() string {
	switch c {
	case Incomplete:
		return "some files could not be read"
	case NoRepository:
		return "the repository does not exist"
	case Locked:
		return "the repository is locked"
	case WrongPassword:
		return "wrong password"
	case Interrupted:
		return "interrupted"
	default:
		return "exit code " + strconv.Itoa(int(c))
	}
}
