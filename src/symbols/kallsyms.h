/* Names for the running kernel's addresses. */
#ifndef FG_SYMBOLS_KALLSYMS_H
#define FG_SYMBOLS_KALLSYMS_H

#include "symbols/binary.h"

struct kallsyms;

/* Reads /proc/kallsyms, or a file like it, as far as it is needed. If that fails or the addresses are hidden, it warns
 * with the remedy and the result has no names. `copy_path` is NULL, or may hold the same kernel's file from any boot,
 * which then names the kernel's own code. `path` must outlive the result. */
struct kallsyms *kallsyms_new(const char *path, const char *copy_path, struct diag *diag);
/* The same for /proc/kallsyms, through our cache or perf's copy, since the kernel takes some 50 ms to print it. Asking
 * the kernel for each name needs neither, but a function that has several may then get another than perf gives it. */
struct kallsyms *kallsyms_of_running(bool may_ask_kernel, struct diag *diag);
void kallsyms_free(struct kallsyms *kallsyms);

/* `module` becomes "[kernel.kallsyms]" or a module's name in brackets, even where there is no symbol. */
bool kallsyms_find(struct kallsyms *kallsyms, uint64_t address, struct symbol *symbol, struct slice *module);

/* The address of a symbol such as "_text", or 0. */
uint64_t kallsyms_address_of(struct kallsyms *kallsyms, const char *name);

/* That of the running kernel; its length is 0 if it cannot be read. */
struct build_id kallsyms_running_build_id(void);

#endif
