/* For each address of a binary, how to find the caller's registers. Rules are worked out once and kept. */
#ifndef FG_UNWIND_RULES_H
#define FG_UNWIND_RULES_H

#include "unwind/expression.h"

/* The CFA is the caller's stack pointer. */
enum recipe_kind {
	RECIPE_AT_CFA,   /* in memory, at the CFA plus `offset` */
	RECIPE_REGISTER, /* register `base` plus `offset` */
	RECIPE_AT_EXPRESSION,
	RECIPE_EXPRESSION,
};

struct recipe {
	uint8_t kind;
	uint8_t target; /* the register whose value is there */
	uint8_t base;
	int32_t offset;
	struct expression expression;
};

enum rule_kind {
	RULE_NONE,          /* the binary does not say */
	RULE_FRAME,         /* the recipes hold */
	RULE_ROOT,          /* nothing called this code */
	RULE_SWITCH,        /* the caller may be on another stack */
	RULE_SIGNAL_RETURN, /* the kernel's signal frame is at the stack pointer */
};

struct frame_rule {
	uint8_t kind;
	uint8_t saved_count;
	bool is_signal; /* the caller was interrupted, and did not call */
	bool is_stub;   /* in a PLT */
	struct recipe cfa, return_address;
	struct recipe saved[]; /* other registers keep their values */
};

struct rule_cache;

/* For the binaries of one set. */
struct rule_cache *rule_cache_new(void);
void rule_cache_free(struct rule_cache *cache);

/* The rule at an address of a mapping that has a binary. It lasts as long as the cache. */
const struct frame_rule *rule_cache_get(struct rule_cache *cache, const struct arch_facts *arch,
                                        const struct mapping *mapping, uint64_t address);

/* The bytes of a binary; empty if it is missing, or not for this architecture. */
struct slice rule_cache_code(struct rule_cache *cache, const struct arch_facts *arch, struct binary *binary);

#endif
