package budget

import (
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
)

func TestLinuxAvailable(t *testing.T) {
	const meminfo = "MemTotal:  9000 kB\nMemAvailable:    8 kB\n"
	for want, files := range map[int64]map[string]string{
		100_000: {"proc/self/limits": "Max data size   unlimited   unlimited   bytes\n"},
		904:     {"proc/self/limits": "Max address space   100668296   unlimited   bytes\n", "proc/self/status": "VmSize:\t  4 kB\n"},
		8192:    {"proc/meminfo": meminfo, "proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"},
		650: {"proc/meminfo": meminfo, "proc/self/cgroup": "0::/pod/job\n", "sys/fs/cgroup/pod/job/memory.max": "5000\n",
			"sys/fs/cgroup/pod/memory.max": "1000\n", "sys/fs/cgroup/pod/memory.stat": "anon_thp 9\nanon 300\nshmem_thp 7\nshmem 50\n"},
		45: {"proc/self/cgroup": "3:cpu:/a\n4:memory:/docker/abc\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "60\n",
			"sys/fs/cgroup/memory/memory.stat": "rss 1\ntotal_rss 10\nshmem 2\ntotal_shmem 5\n"},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := linuxAvailable(root, 100_000, 0); got != want {
			t.Errorf("got %d, want %d, from %v", got, want, files)
		}
	}
}

func TestAnAnswerIsSharedUntilItIsOld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock moves only during Sleep
		var asks int64
		ask := cached(func() int64 { asks++; return asks }, time.Second)
		for step, want := range []int64{1, 1, 1, 2, 2, 2, 3} {
			if got := ask(); got != want {
				t.Errorf("after %d ms, got answer %d, want %d", 400*step, got, want)
			}
			time.Sleep(400 * time.Millisecond)
		}
	})
}
