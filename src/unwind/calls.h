/* Whether a word can be a return address, judged by the instruction before it. */
#ifndef FG_UNWIND_CALLS_H
#define FG_UNWIND_CALLS_H

#include "unwind/step.h"

enum site_kind {
	SITE_NONE,     /* no call ends there */
	SITE_UNSEEN,   /* the code cannot be read, as a JIT's */
	SITE_SIGNAL,   /* a signal handler returns there */
	SITE_INDIRECT, /* the callee is unknown */
	SITE_STUB,     /* the callee is behind a PLT */
	SITE_DIRECT,
};

struct call_site {
	enum site_kind kind;
	uint64_t callee; /* for SITE_DIRECT */
};

struct call_site call_site_before(struct walk *walk, uint64_t return_address);

/* The ELF symbol that holds an address. */
bool function_at(struct walk *walk, uint64_t address, struct symbol *symbol);

#endif
