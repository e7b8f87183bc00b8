#include "record/alloc/letters.h"

bool letter_read(struct slice bytes, struct allocation_letter *letter, struct slice *stack)
{
	static const size_t least[] = { [LETTER_PADDING] = sizeof(uint64_t),
		                        [LETTER_ALLOCATED] = sizeof(*letter),
		                        [LETTER_FREED] = sizeof(letter->head) };
	struct letter *head = &letter->head;
	if (bytes.len < least[LETTER_PADDING])
		return false;
	memcpy(letter, bytes.ptr, MIN_OF(bytes.len, sizeof(*letter)));
	if (head->kind >= ARRAY_LEN(least) || head->size < least[head->kind] || head->size > bytes.len ||
	    head->size % sizeof(uint64_t))
		return false;
	*stack = slice_skip(slice_take(bytes, head->size), least[head->kind]);
	return head->kind == LETTER_PADDING || (head->pid > 0 && head->tid > 0);
}
