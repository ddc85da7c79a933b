package host

import (
	"sync"
	"sync/atomic"
)

// Handles stand for Go objects in C memory, which may not hold Go pointers.
// A handle is never 0. Get takes no lock, as it runs for every row.
type Handles[T any] struct {
	slots atomic.Pointer[[]*atomic.Pointer[T]]
	mutex sync.Mutex
	free  []uintptr
}

// Add gives object a handle, which keeps it alive until Remove.
func (h *Handles[T]) Add(object *T) uintptr {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if len(h.free) == 0 {
		var slots []*atomic.Pointer[T]
		if old := h.slots.Load(); old != nil {
			slots = *old
		}
		slots = append(slots, new(atomic.Pointer[T]))
		h.slots.Store(&slots)
		h.free = append(h.free, uintptr(len(slots)))
	}
	handle := h.free[len(h.free)-1]
	h.free = h.free[:len(h.free)-1]
	(*h.slots.Load())[handle-1].Store(object)
	return handle
}

// Get is the object of a handle.
func (h *Handles[T]) Get(handle uintptr) *T { return (*h.slots.Load())[handle-1].Load() }

// Remove frees a handle, and returns its object.
func (h *Handles[T]) Remove(handle uintptr) *T {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.free = append(h.free, handle)
	return (*h.slots.Load())[handle-1].Swap(nil)
}
