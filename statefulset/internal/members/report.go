package members

import (
	"context"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// maxReported keeps the record small, and maxSummarized a status.
const maxReported, maxSummarized = 100, 9

const (
	roleLeader   = "Leader"
	roleFollower = "Follower"
)

// report passes over a damaged note, which the next pass replaces.
func (s *Set) report(ctx context.Context) (stored.MembersReport, error) {
	text, err := s.Handle.Note(ctx, string(stored.MembersNote))
	report, _ := stored.MembersNote.Decode(text)
	return report, err
}

// note stores what the pass has seen. It looks at the claims only when the members have settled.
func (p *pass) note(ctx context.Context, isSettled bool, before stored.MembersReport) error {
	report, members := stored.MembersReport{Count: p.Count}, p.members[:min(len(p.members), maxReported)]
	hasOldStorage := func(name string) bool {
		return slices.ContainsFunc(before.Members, func(m stored.MemberReport) bool { return m.Name == name && m.OldStorage })
	}
	if isSettled {
		claims, err := p.listClaims(ctx)
		if err == nil {
			err = p.markMembers(ctx, claims)
		}
		if err != nil {
			return err
		}
		report.Settled, hasOldStorage = versionOf(p.live), claims.haveOldStorage
	}
	if p.Change.Pod == p.next.name {
		members = append(slices.Clip(members), p.next)
	}
	for _, m := range members {
		report.Members = append(report.Members, stored.MemberReport{
			Name: m.name, Role: p.roleOf(m), State: p.stateOfMember(m), Outdated: m.isOutdated, OldStorage: hasOldStorage(m.name),
		})
	}
	return stored.MembersNote.Set(ctx, p.Handle, report)
}

func (v *view) roleOf(m member) string {
	switch {
	case m.Leader:
		return roleLeader
	case m.serves() && m.inspectErr == nil && v.hasLeader():
		return roleFollower
	default:
		return ""
	}
}

func (v *view) stateOfMember(m member) string {
	switch {
	case m.name == v.Change.Pod:
		return string(v.Change.Step)
	case m.isIn():
		return "InSync"
	case m.condition == ready:
		return "NotInSync"
	case m.condition == absent:
		return "Absent"
	case m.condition == terminating, m.condition == stuckTerminating:
		return "Terminating"
	default:
		return "NotReady"
	}
}

// Summary names each member with its role and state, by the last report.
func (s *Set) Summary(ctx context.Context) (string, error) {
	report, err := s.report(ctx)
	var parts []string
	for _, m := range report.Members[:min(len(report.Members), maxSummarized)] {
		parts = append(parts, kube.MemberStatus(m).String())
	}
	if len(report.Members) > maxSummarized {
		parts = append(parts, "...")
	}
	return strings.Join(parts, ", "), err
}
