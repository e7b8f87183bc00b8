/* Function names as perf and gprof print them. */
#ifndef FG_BASE_DEMANGLE_H
#define FG_BASE_DEMANGLE_H

#include "base/buffer.h"

/* Append the name without its @VERSION: demangled, without parameters or hash, if it is C++ or Rust. */
void demangle(struct buffer *out, const char *name);

/* Append a C++ name demangled with its parameters, or a Rust name as above. False for any other name. */
bool demangle_with_parameters(struct buffer *out, struct slice name);

/* Append a Rust path that was demangled as if it were C++, without its hash and escapes. False for any other name. */
bool demangle_rust_path(struct buffer *out, struct slice name);

/* Append a name in which either kind of symbol stands, as in "libc.so`_Z1fv+0x4", with that demangled as by
 * `demangle`, or a Rust path that has kept its hashes or escapes. False, with nothing appended, if there is none. */
bool demangle_within(struct buffer *out, struct slice name);

#endif
