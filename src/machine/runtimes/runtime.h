/* What a language's runtime does to give its own frames. Each is a row of the table in instances.c.
 *
 * A runtime has two sides, each with an instance of its own for a process. If its frames are not on the thread's stack,
 * the sampler takes a *snapshot* of them at once, before the thread runs on. Later the machine unwinds the sample, and
 * the runtime steps over the frames that it alone knows and weaves its names into the stack. */
#ifndef FG_MACHINE_RUNTIMES_RUNTIME_H
#define FG_MACHINE_RUNTIMES_RUNTIME_H

#include "machine/places.h"
#include "machine/runtimes/remote.h"
#include "unwind/step.h"

/* Starts each runtime's own struct, which is otherwise zeroed. */
struct runtime_instance {
	const struct runtime *runtime;
	pid_t pid;
	struct binary *binary; /* that it was recognised in */
	uint64_t bias;         /* of that file's addresses */
	struct remote memory;
	struct buffer problem; /* why it gives no frames, as a sentence; it is then not asked again */
	struct runtime_instance *next;
};

/* A thread as a sample found it. */
struct runtime_moment {
	pid_t pid, tid;
	enum arch arch;
	const struct unwind_registers *registers;
	struct stack_bytes stack;
};

struct runtime_frame {
	struct location location;
	uint64_t stack_pointer;
};

typedef VECTOR(struct runtime_frame) runtime_frame_list;

/* A sample on its way through the machine. */
struct runtime_sample {
	struct unwind_request *request;
	struct places *places;
	struct space *space;   /* the request's */
	struct slice snapshot; /* this runtime's; it may be empty */

	/* Which words of the stack had changed when the snapshot was taken, as they do if the thread ran on. */
	struct slice changes; /* a bit for each */
	uint64_t stack_start;
	bool may_be_later; /* the snapshot's moment would be as fair a sample */

	/* Once it is unwound; innermost first. */
	runtime_frame_list frames, spare;
	enum stack_end end;
	bool is_later; /* the frames are those of the snapshot's moment, so the kernel's do not belong on them */
};

/* All functions but the first may be NULL. */
struct runtime {
	const char *name;
	bool (*recognise)(Elf *elf, struct binary *binary);
	size_t instance_size;
	void (*release)(struct runtime_instance *instance);

	/* Appends nothing on failure. */
	void (*snap)(struct runtime_instance *instance, const struct runtime_moment *moment, struct buffer *snapshot);
	bool reads_late; /* its other functions read the process's memory, so samples should not wait */

	void (*begin)(struct runtime_instance *instance, struct runtime_sample *sample);
	enum step (*step)(struct runtime_instance *instance, struct runtime_sample *sample, struct walk *walk,
	                  struct cursor *cursor, size_t depth);
	/* Returns false if the sample ran the language's code, and lacks its frames. */
	bool (*weave)(struct runtime_instance *instance, struct runtime_sample *sample);
	jit_renamer *rename;

	/* What to say of the time that lacks its frames; it follows "N% of the profile". */
	const char *remedy;
};

extern const struct runtime python_runtime, hotspot_runtime, go_runtime, node_runtime;
extern const struct runtime ruby_runtime, php_runtime, dotnet_runtime;

/* The address just above the highest word from `start` up to `end` that had changed; `start` if none had. */
uint64_t runtime_changes_end(const struct runtime_sample *sample, uint64_t start, uint64_t end);

/* For `weave`: what it has put in `spare` becomes the frames. */
void runtime_take_spare(struct runtime_sample *sample);

/* An address in the process, or 0. */
uint64_t runtime_export(const struct runtime_instance *instance, const char *name);

#endif
