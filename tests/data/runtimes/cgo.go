// Go that calls C.
package main

// #include "burn.c"
import "C"

//go:noinline
func crossOver() {
	C.burn(400)
}

func main() {
	crossOver()
}
