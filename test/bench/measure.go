package main

import (
	"fmt"
	"math"
	goruntime "runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/deploykit/deploykit/deploytest"
)

// samples are one figure from each round.
type samples []float64

func (s samples) median() float64 { return s.percentile(50) }

func (s samples) percentile(p int) float64 { return slices.Sorted(slices.Values(s))[len(s)*p/100] }

func (s samples) times(factor float64) (scaled samples) {
	for _, value := range s {
		scaled = append(scaled, value*factor)
	}
	return scaled
}

// String is the median with the range.
func (s samples) String() string {
	return fmt.Sprintf("%s (%s to %s)", figure(s.median()), figure(slices.Min(s)), figure(slices.Max(s)))
}

func figure(value float64) string {
	if math.Abs(value) >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// cost is what a piece of work has taken in each round.
type cost struct{ requests, writes, milliseconds, cpu, allocations samples }

// measure adds the mean of that many calls of work.
func (c *cost) measure(tap *deploytest.Tap, calls int, work func()) {
	var before, after goruntime.MemStats
	goruntime.GC()
	tap.Reset()
	goruntime.ReadMemStats(&before)
	start, cpu := time.Now(), cpuTime()
	for range calls {
		work()
	}
	took, n := time.Since(start), float64(calls)
	c.cpu = append(c.cpu, milliseconds(cpuTime()-cpu)/n)
	goruntime.ReadMemStats(&after)
	c.requests, c.writes = append(c.requests, float64(len(tap.Requests()))/n), append(c.writes, float64(len(tap.Writes()))/n)
	c.milliseconds, c.allocations = append(c.milliseconds, milliseconds(took)/n), append(c.allocations, float64(after.Mallocs-before.Mallocs)/n)
}

// cpuTime is this process's alone, without the server's.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// heap returns the KB in use, goroutine stacks included.
func heap() float64 {
	var stats goruntime.MemStats
	// Twice, to empty the pools too.
	goruntime.GC()
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc+stats.StackInuse) / 1000
}

func table(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func row(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }
