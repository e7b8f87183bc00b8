#include "machine/runtimes/hotspot/prologue.h"

#define PUSH_RBP '\x55'
#define POP_RBP '\x5d'
#define RETURN '\xc3'
#define JUMP '\xe9'
/* Between the pop and the return there may be a poll for a safepoint. */
#define POLL_SIZE_MAX 16

static bool has_at(struct slice code, size_t at, const char *bytes)
{
	return at <= code.len && slice_starts_with(slice_skip(code, at), bytes);
}

static bool subtracts_from_sp(struct slice code, size_t at)
{
	return has_at(code, at, "\x48\x83\xec") || has_at(code, at, "\x48\x81\xec");
}

static bool copies_sp(struct slice code, size_t at)
{
	return has_at(code, at, "\x48\x8b\xec") || has_at(code, at, "\x48\x89\xe5");
}

/* Either: push rbp, perhaps mov rbp, rsp, and sub rsp. Or: sub rsp, and mov [rsp + N], rbp. */
enum frame_state prologue_state(struct slice code, size_t at)
{
	if (copies_sp(code, at))
		return FRAME_IS_PUSHED;
	if (subtracts_from_sp(code, at))
		return (at >= 1 && code.ptr[at - 1] == PUSH_RBP) || (at >= 3 && copies_sp(code, at - 3))
		               ? FRAME_IS_PUSHED
		               : FRAME_IS_ABSENT;
	if (has_at(code, at, "\x48\x89\x6c\x24") || has_at(code, at, "\x48\x89\xac\x24"))
		return FRAME_IS_BARE;
	for (size_t before = 0; before < at; before++)
		if (subtracts_from_sp(code, before))
			return FRAME_IS_WHOLE;
	return FRAME_IS_ABSENT;
}

/* add rsp, N and pop rbp. */
static bool pops_frame(struct slice code, size_t at)
{
	return at < code.len && code.ptr[at] == POP_RBP &&
	       ((at >= 4 && has_at(code, at - 4, "\x48\x83\xc4")) || (at >= 7 && has_at(code, at - 7, "\x48\x81\xc4")));
}

enum frame_state epilogue_state(struct slice code, size_t at)
{
	if (pops_frame(code, at))
		return FRAME_IS_PUSHED;
	if (at < code.len && code.ptr[at] == RETURN)
		return FRAME_IS_ABSENT;
	for (size_t pop = at; pop-- && at - pop <= POLL_SIZE_MAX;) {
		if (!pops_frame(code, pop))
			continue;
		/* A return or a jump right after the pop ends the method; otherwise the poll comes first. */
		char next = code.ptr[pop + 1];
		if (at == pop + 1)
			return FRAME_IS_ABSENT;
		bool has_returned = next == RETURN || next == JUMP;
		for (size_t i = at; !has_returned && i < code.len && i - pop <= POLL_SIZE_MAX; i++)
			if (code.ptr[i] == RETURN &&
			    (has_at(code, i - 6, "\x0f\x87") || has_at(code, i - 3, "\x41\x85")))
				return FRAME_IS_ABSENT;
	}
	return FRAME_IS_WHOLE;
}
