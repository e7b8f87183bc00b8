/* The names and lines of a JVM's methods. A zeroed table is empty. */
#ifndef FG_MACHINE_RUNTIMES_HOTSPOT_METHODS_H
#define FG_MACHINE_RUNTIMES_HOTSPOT_METHODS_H

#include "base/intmap.h"
#include "base/strtab.h"
#include "machine/runtimes/hotspot/structs.h"

/* The JVM frees code and classes, so what was read of them is looked at again after this long. */
#define JVM_TRUST_NS (100 * NS_PER_MS)

struct java_method {
	uint64_t bytecode, code_size;
	struct slice name, file;

	uint64_t constant, name_symbol, class_symbol; /* by which it is known again */
	uint64_t checked_ns;
	VECTOR(struct java_line) lines;
};

struct java_methods {
	VECTOR(struct java_method) all;
	struct intmap by_address; /* to the index, plus one */
	struct strtab names;
	struct buffer text;
};

void java_methods_release(struct java_methods *methods);

/* NULL if there is none at the address. It lasts until the next call. */
const struct java_method *java_method_at(struct java_methods *methods, const struct jvm *jvm, uint64_t address,
                                         uint64_t now_ns);

/* Its frame at an index of its bytecode, which is negative as it is entered. */
struct location java_method_location(const struct java_method *method, int64_t index, enum frame_kind kind,
                                     struct places *places);

#endif
