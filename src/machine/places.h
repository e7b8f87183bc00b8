/* Naming the addresses of samples, each distinct one once. */
#ifndef FG_MACHINE_PLACES_H
#define FG_MACHINE_PLACES_H

#include "machine/stacks.h"
#include "unwind/unwind.h"

/* The code that a process has compiled for itself. Samples may outlive the process, so it counts references. */
struct jit_code;

struct jit_code *jit_code_new(pid_t pid, bool is_live, struct diag *diag);
void jit_code_unref(struct jit_code *jit);
/* Read what was added to its map, once for each value of `round`. Returns whether the map has ever had a line. */
bool jit_code_refresh(struct jit_code *jit, uint64_t round);

enum location_kind { IN_BINARY, IN_KERNEL, IN_JIT, NOT_MAPPED, MARK_WAITING, MARK_TRUNCATED };

/* An address, freed from the mappings of the moment. */
struct location {
	enum location_kind kind;
	struct binary *binary;
	uint64_t address; /* in a binary, the offset in the file */
};

/* A sample that has been unwound but not yet named. */
struct located_sample {
	struct sample_head head;
	struct jit_code *jit;       /* NULL unless a location is IN_JIT */
	struct location *locations; /* innermost first */
	size_t location_count;
	enum stack_end end;
};

/* A copy that owns all that it points to. */
struct located_sample *located_sample_copy(const struct located_sample *sample);
void located_sample_free(struct located_sample *copy);
/* Whether its map, as last read, names all of its JIT's addresses. */
bool located_sample_has_jit_names(const struct located_sample *sample);

struct places;

struct places *places_new(struct diag *diag);
void places_free(struct places *places);

/* What a recording says of its kernel; see machine.h. */
void places_expect_kernel_build(struct places *places, struct build_id build_id);
void places_expect_kernel_symbol(struct places *places, const char *name, uint64_t address);

void places_carry(struct places *places, const struct carried_names *carried);

/* Say which programs had no source lines, if that matters to the profile. */
void places_report_missing_lines(const struct places *places);

/* Name the sample and give it to the consumer. Returns what that does. */
int places_deliver(struct places *places, const struct located_sample *sample, struct stack_consumer *consumer);

#endif
