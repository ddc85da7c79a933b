package budget

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

func TestOnlyASmallHeapIsSpared(t *testing.T) {
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	defer debug.SetGCPercent(debug.SetGCPercent(10))
	if spareSmallHeap(); percent() != 10 {
		t.Fatalf("GOGC=10 became %d", percent())
	}
	debug.SetGCPercent(100)
	runtime.GC()
	if spareSmallHeap(); percent() != 400 {
		t.Fatalf("a small heap is collected at %d%%", percent())
	}
	large := make([]byte, 16*megabyte)
	for collections := 0; percent() != 100; collections++ {
		if runtime.GC(); collections == 1000 {
			t.Fatal("a large heap is still spared")
		}
	}
	runtime.KeepAlive(large)
}
