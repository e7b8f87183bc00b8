/* Named stacks, and what takes them from a machine. */
#ifndef FG_MACHINE_STACKS_H
#define FG_MACHINE_STACKS_H

#include "model/frame.h"
#include "symbols/binary.h"

/* The outermost frame of a stack whose callers are missing. */
#define STACK_TRUNCATED_NAME "[truncated]"
/* In place of a function or a module. */
#define CODE_UNKNOWN "[unknown]"
/* In place of the module of a runtime's frame. Its name is final, and is not tidied. */
#define CODE_PYTHON "python"
#define CODE_JAVA "java"
#define CODE_JAVASCRIPT "javascript"
/* For an id that perf left out. It prints -1 for that of a thread which has ended. */
#define HEAD_NO_ID (-2)

/* A sample without its stack. An empty slice is a field that perf left out. */
struct sample_head {
	struct slice comm, event;
	int64_t pid, tid;
	uint64_t time_ns, period;
	bool has_time, has_period;
};

/* One function at an address, before its name is tidied. */
struct code {
	struct slice function, module;
	struct slice file; /* may be empty */
	uint32_t line;
	enum frame_kind kind;
	uint64_t address;
	uint64_t offset;       /* of the address in the symbol that holds it */
	bool has_symbol;       /* and so an offset */
	struct binary *binary; /* NULL if the file is not at hand */
};

/* `code` has the address and its module. */
static inline struct code code_with_symbol(struct code code, const struct symbol *symbol)
{
	code.function = symbol->name;
	code.file = symbol->file;
	code.line = symbol->line;
	code.kind = symbol->is_inlined ? FRAME_INLINED : code.kind;
	code.offset = symbol->offset;
	code.has_symbol = true;
	return code;
}

static inline bool is_runtime_module(struct slice module)
{
	return slice_is(module, CODE_PYTHON) || slice_is(module, CODE_JAVA) || slice_is(module, CODE_JAVASCRIPT);
}

/* What is at one address. */
struct place {
	uint32_t count;
	struct code *codes;  /* innermost first */
	const void *note[2]; /* for the consumer, to remember what it made of the place; NULL at first */
};

struct place_list {
	struct place *const *items; /* innermost first */
	size_t count;
};

/* The functions return -1 after reporting. */
struct stack_consumer {
	int (*take)(struct stack_consumer *consumer, const struct sample_head *head, struct place_list stack,
	            struct arena *notes);
	int (*flush)(struct stack_consumer *consumer); /* may be NULL */
	void (*free)(struct stack_consumer *consumer);
};

#endif
