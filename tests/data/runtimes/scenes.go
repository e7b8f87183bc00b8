// Of the work, three parts are under heavy and one under light. With an argument, it allocates instead.
package main

import "os"

var sink uint64
var kept []byte

func step(value uint64) uint64 {
	return value*6364136223846793005 + value>>7 + 1
}

//go:noinline
func spin(turns int) {
	for i := 0; i < turns; i++ {
		sink = step(sink)
	}
}

//go:noinline
func heavy() {
	spin(150_000_000)
}

//go:noinline
func light() {
	spin(50_000_000)
}

//go:noinline
func allocate() {
	for i := 0; i < 300_000; i++ {
		kept = make([]byte, 33000)
	}
}

func main() {
	if len(os.Args) > 1 {
		allocate()
		return
	}
	heavy()
	light()
}
