/* Asks the running kernel which function holds one address. That takes microseconds, where it needs some 50 ms to print
 * all of /proc/kallsyms. The question is a BPF program that formats the address with %pS; it is attached to nothing. */
#ifndef FG_SYMBOLS_KERNEL_LOOKUP_H
#define FG_SYMBOLS_KERNEL_LOOKUP_H

#include "symbols/symbol.h"

struct kernel_lookup;

/* NULL unless the kernel allows it, which takes Linux 5.13, CAP_BPF and CAP_PERFMON. A refusal sets errno. */
struct kernel_lookup *kernel_lookup_new(void);
void kernel_lookup_free(struct kernel_lookup *lookup);

/* Gives the first of the function's names, and its module in brackets if it has one. Both last as long as `lookup`. */
bool kernel_lookup_find(struct kernel_lookup *lookup, uint64_t address, struct symbol *symbol, struct slice *module);

#endif
