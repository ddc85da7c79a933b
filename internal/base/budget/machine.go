package budget

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pbnjay/memory"
)

// available returns how many more bytes this process can use. tree_fit trains once for each group,
// and reading the kernel's files takes longer than a small training, so a reading is reused for a moment.
var available = cached(measureAvailable, 20*time.Millisecond)

// cached returns a function that calls ask only when its last answer is older than maxAge.
// It is safe for concurrent use.
func cached(ask func() int64, maxAge time.Duration) func() int64 {
	var (
		lock   sync.Mutex
		answer int64
		asked  time.Time
	)
	return func() int64 {
		lock.Lock()
		defer lock.Unlock()
		if time.Since(asked) > maxAge {
			answer, asked = ask(), time.Now()
		}
		return answer
	}
}

func measureAvailable() int64 {
	total := int64(memory.TotalMemory())
	if total == 0 {
		total = 4 << 30 // a system that will not say
	}
	// What Go holds but does not use, left by an earlier job, is ours again.
	heap := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(heap)
	unused, released := int64(heap[0].Value.Uint64()), int64(heap[1].Value.Uint64())
	switch runtime.GOOS {
	case "linux":
		return min(total, linuxAvailable(os.DirFS("/"), total, released)+unused)
	case "windows":
		return min(total, cmp.Or(int64(memory.FreeMemory()), total)+unused)
	}
	return total // macOS keeps next to nothing free, and makes room when asked
}

// linuxAvailable lowers total to what the kernel, ulimit and each cgroup above
// this process have left. Where the files are absent, total stands.
//
// automemlimit gives a cgroup's limit but not its use, so with it a training
// would count on memory that a database in the same container already has.
func linuxAvailable(root fs.FS, total, released int64) int64 {
	left := total
	if kilobytes, ok := readNumber(root, "proc/meminfo", "MemAvailable:"); ok {
		left = min(left, kilobytes<<10)
	}
	// Go maps memory 64 MB at a time, and new threads take more, so a ulimit needs some slack.
	// What Go has released to the system stays mapped, and can be used again.
	const slack = 96 << 20
	for limitKey, usedKey := range map[string]string{"Max address space": "VmSize:", "Max data size": "VmData:"} {
		if limit, ok := readNumber(root, "proc/self/limits", limitKey); ok {
			kilobytes, _ := readNumber(root, "proc/self/status", usedKey)
			left = min(left, max(0, limit-kilobytes<<10+released-slack))
		}
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(parts) < 3 || parts[1] != "" && parts[1] != "memory" {
			continue
		}
		// Shared memory, which includes files in a tmpfs, cannot be dropped as the page cache can.
		mount, limitFile, usedKeys := "sys/fs/cgroup", "memory.max", []string{"anon ", "shmem "}
		if parts[1] == "memory" { // cgroup v1
			mount, limitFile, usedKeys = "sys/fs/cgroup/memory", "memory.limit_in_bytes", []string{"total_rss ", "total_shmem "}
		}
		for dir := path.Join(mount, parts[2]); strings.HasPrefix(dir, mount); dir = path.Dir(dir) {
			if limit, ok := readNumber(root, path.Join(dir, limitFile), ""); ok {
				for _, key := range usedKeys {
					used, _ := readNumber(root, path.Join(dir, "memory.stat"), key)
					limit -= used
				}
				left = min(left, max(0, limit))
			}
		}
	}
	return left
}

// readNumber reads the number after key on the first line that starts with it.
func readNumber(root fs.FS, file, key string) (int64, bool) {
	text, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, key); ok {
			word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			n, err := strconv.ParseInt(word, 10, 64)
			return n, err == nil
		}
	}
	return 0, false
}
