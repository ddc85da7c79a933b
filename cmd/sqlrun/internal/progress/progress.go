// Package progress shows, on a terminal, how work that lasts over a second is going.
package progress

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
)

const patience, refresh = time.Second, 100 * time.Millisecond

// A Meter follows one piece of work on standard error. It implements
// host.Watcher, and any goroutine may call it.
type Meter struct {
	mutex       sync.Mutex
	timer       *time.Timer // nil when nothing is to be shown
	bar         *progressbar.ProgressBar
	phase       string
	done, total int64
	warned      map[string]bool
}

// Start begins to follow work; Stop ends that.
func Start() *Meter {
	m := &Meter{phase: "running", total: -1, warned: map[string]bool{}}
	if output.Width(os.Stderr) > 0 {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.timer = time.AfterFunc(patience, m.draw)
	}
	return m
}

// Phase says what is being done now.
func (m *Meter) Phase(description string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.phase = description
}

// Bytes says how much of a file has been read.
func (m *Meter) Bytes(done, total int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done, m.total = done, total
}

// Warn prints a warning, once. A tree for each of many groups could print
// thousands, so there is a limit.
func (m *Meter) Warn(sentence string) {
	const mostWarnings = 40
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.warned[sentence] || len(m.warned) > mostWarnings {
		return
	}
	m.warned[sentence] = true
	if len(m.warned) > mostWarnings {
		sentence = "Further warnings are left out."
	}
	m.erase()
	output.Tell("warning: " + sentence)
}

// Stop takes the meter off the screen for good. Warnings still print.
func (m *Meter) Stop() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.erase()
	if m.timer != nil {
		m.timer.Stop()
		m.timer = nil
	}
}

func (m *Meter) erase() {
	if m.bar != nil {
		m.bar.Clear()
	}
}

func (m *Meter) draw() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.timer == nil {
		return
	}
	if m.bar == nil {
		m.bar = progressbar.NewOptions64(m.total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(20),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(false), progressbar.OptionSpinnerType(14))
	}
	m.bar.Describe(sqltext.Visible(m.phase))
	if m.total > 0 {
		m.bar.Set64(min(m.done, m.total-1)) // a full bar would finish, and stay
	} else {
		m.bar.Add(1)
	}
	m.timer.Reset(refresh)
}
