/* Function names as perf prints them. */
#ifndef FG_SYMBOLS_DEMANGLE_H
#define FG_SYMBOLS_DEMANGLE_H

#include "base/buffer.h"

/* Append the name without its @VERSION: demangled, without parameters or hash, if it is C++ or Rust. */
void demangle(struct buffer *out, const char *name);

#endif
