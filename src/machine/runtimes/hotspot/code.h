/* What is at an address in a JVM's cache of code. A zeroed table is empty. */
#ifndef FG_MACHINE_RUNTIMES_HOTSPOT_CODE_H
#define FG_MACHINE_RUNTIMES_HOTSPOT_CODE_H

#include "machine/runtimes/hotspot/methods.h"
#include "machine/runtimes/hotspot/prologue.h"

enum java_code {
	JAVA_INTERPRETER,
	JAVA_ADAPTER, /* between interpreted and compiled code */
	JAVA_COMPILED,
	JAVA_DEOPTIMISED, /* stands for a return address, which is kept in the frame */
	JAVA_ENTRY,       /* where Java returns to C++ */
	JAVA_STUB,
};

struct java_site {
	enum java_code code;
	enum frame_state state;
	uint32_t frame_size;  /* with the return address; 0 if it has no fixed one */
	uint32_t original_pc; /* its offset in the frame */
	uint32_t pushed_by_caller;
	bool follows_call;
	uint64_t callee;       /* of that call, if it is direct */
	uint64_t start, end;   /* of all the code that it is a part of */
	uint32_t first, count; /* among the table's `frames`; innermost first */

	uint64_t identity, checked_ns;
};

struct java_sites {
	struct java_methods methods;
	VECTOR(struct java_site) all;
	struct intmap by_address; /* to the index, plus one */
	VECTOR(struct location) frames;
	uint64_t low, high, call_stub_return;
	struct buffer text;
};

void java_sites_release(struct java_sites *sites);

/* Whether the address is in the cache at all. */
bool java_sites_hold(struct java_sites *sites, const struct jvm *jvm, uint64_t address);

struct java_question {
	uint64_t pc, now_ns;
	bool is_interrupted; /* else the pc is a return address */
	struct places *places;
};

/* False if no code is there, or if it can no longer be read. */
bool java_site_at(struct java_sites *sites, const struct jvm *jvm, struct java_question question,
                  struct java_site *site);

#endif
