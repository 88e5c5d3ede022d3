// Package members rolls, grows, shrinks and rebuilds a StatefulSet one member at a time.
//
// Each pass looks at the pods and asks the application, decides on one action in a pure function, and does it. A
// rollout keeps no state, since the pods show how far it has come. A member's way in or out is stored on the set,
// each step before its hook is called:
//
//	grow:     Joining -> Join -> one more replica
//	shrink:   Leaving -> Leave -> Left, and one replica less -> the pod goes
//	rebuild:  Leaving -> Leave -> Left -> claims and pod go -> Joining -> Join
package members
