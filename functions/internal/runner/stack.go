package runner

// taskStack is about how much stack a task comes to use, in bytes.
const taskStack = 20 << 10

// growStack gives a new goroutine a task's whole stack, while it has few frames. Otherwise the runtime
// doubles it several times from deep within a request, and rewrites every frame each time.
//
//go:noinline
func growStack() {
	var frame [taskStack]byte
	keep(frame[:])
}

// keep stops the compiler from dropping a frame that nothing reads.
//
//go:noinline
func keep([]byte) {}
