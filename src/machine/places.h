/* Naming the addresses of samples, each distinct one once. */
#ifndef FG_MACHINE_PLACES_H
#define FG_MACHINE_PLACES_H

#include "machine/stacks.h"
#include "unwind/unwind.h"

/* The code that a process has compiled for itself. Samples may outlive the process, so it counts references. */
struct jit_code;

/* Appends the name that JavaScript has for code of this name, and sets its file. False if it is not a script's. */
typedef bool jit_renamer(struct slice name, struct buffer *function, struct slice *file);

/* `rename` may be NULL. */
struct jit_code *jit_code_new(pid_t pid, bool is_live, jit_renamer *rename, struct diag *diag);
/* It has made a jitdump file at this path. */
void jit_code_add_dump(struct jit_code *jit, const char *path);
void jit_code_unref(struct jit_code *jit);
/* Read what was added to its map, once for each value of `round`. Returns whether the map has ever had a line. */
bool jit_code_refresh(struct jit_code *jit, uint64_t round);

enum location_kind {
	IN_BINARY,
	IN_KERNEL,
	IN_JIT,
	IN_RUNTIME,
	NOT_MAPPED,
	MARK_WAITING,
	MARK_RUNNABLE,
	MARK_TRUNCATED
};

/* An address, freed from the mappings of the moment. */
struct location {
	enum location_kind kind;
	struct binary *binary;
	uint64_t address; /* in a binary, the offset in the file; in a runtime, what places_intern gave */
};

/* A sample that has been unwound but not yet named. */
struct located_sample {
	struct sample_head head;
	struct jit_code *jit;       /* NULL unless a location is IN_JIT */
	struct location *locations; /* innermost first */
	size_t location_count;
	enum stack_end end;
	const struct runtime *runtime; /* whose remedy applies if it `lacks_frames`, or its JIT has no map; or NULL */
	bool lacks_frames;
	bool is_echo; /* another metric of a sample that is counted already */
};

/* A copy that owns all that it points to. */
struct located_sample *located_sample_copy(const struct located_sample *sample);
void located_sample_free(struct located_sample *copy);
/* Whether its map, as last read, names all of its JIT's addresses. */
bool located_sample_has_jit_names(const struct located_sample *sample);

struct places;

struct places *places_new(const struct binary_opts *naming, bool is_live, struct diag *diag);
void places_free(struct places *places);

/* What a recording says of its kernel; see machine.h. */
void places_expect_kernel_build(struct places *places, struct build_id build_id);
void places_expect_kernel_symbol(struct places *places, const char *name, uint64_t address);

void places_carry(struct places *places, const struct carried_names *carried);

/* A frame that a runtime has named. The module must be one of stacks.h's, and nothing else is borrowed. */
struct location places_intern(struct places *places, const struct code *code);

/* Say which programs had no names or no source lines, if that matters to the profile. */
void places_report_gaps(const struct places *places);

/* Name the sample and give it to the consumer. Returns what that does. */
int places_deliver(struct places *places, const struct located_sample *sample, struct stack_consumer *consumer);

#endif
