/* Inlined frames for `perf script` text, from binutils' addr2line, as stackcollapse-perf.pl --inline finds them. */
#ifndef FG_SYMBOLS_ADDR2LINE_H
#define FG_SYMBOLS_ADDR2LINE_H

#include "base/buffer.h"
#include "base/diag.h"

struct addr2line;

/* With `with_lines`, each name is FUNCTION:FILE:LINE. */
struct addr2line *addr2line_new(bool with_lines, struct diag *diag);
void addr2line_free(struct addr2line *resolver);

/* Append to `names` the functions at the hexadecimal `address` of the file `module`, outermost first, each followed by
 * a newline. Where the address is unknown and `symbol` is NAME+0xOFFSET, the address is taken from the symbol table.
 * Returns false, with `names` unchanged, if there is no answer; why is said once for each file that cannot be read,
 * and once if addr2line is missing. Only regular files are opened, and no shell is involved. */
bool addr2line_resolve(struct addr2line *resolver, struct slice module, struct slice address, struct slice symbol,
                       struct buffer *names);

#endif
