#include "machine/runtimes/remote.h"

#include <endian.h>
#include <errno.h>

#include "io/process.h"

void remote_release(struct remote *remote)
{
	mem_free(remote->blocks);
}

void remote_forget(struct remote *remote)
{
	memset(remote->held, 0, sizeof(remote->held));
	remote->has_failed = false;
	remote->trail = NULL;
}

static size_t slot_of(uint64_t number)
{
	return (number ^ number / REMOTE_BLOCKS) % REMOTE_BLOCKS;
}

static char *block_in(struct remote *remote, size_t slot)
{
	if (!remote->blocks)
		remote->blocks = mem_alloc(REMOTE_BLOCKS, REMOTE_BLOCK_SIZE);
	return remote->blocks + slot * REMOTE_BLOCK_SIZE;
}

/* A trail has at most one block for each slot. */
void remote_retrace(struct remote *remote, struct remote_trail *trail)
{
	struct iovec there[REMOTE_BLOCKS], here[REMOTE_BLOCKS];
	remote_forget(remote);
	for (size_t i = 0; i < trail->count; i++) {
		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		there[i] = process_piece(trail->numbers[i] * REMOTE_BLOCK_SIZE, REMOTE_BLOCK_SIZE);
		here[i] = (struct iovec){ block_in(remote, slot_of(trail->numbers[i])), REMOTE_BLOCK_SIZE };
	}
	size_t len = trail->count ? process_read_pieces(remote->pid, there, here, trail->count) : 0;
	for (size_t i = 0; i < len / REMOTE_BLOCK_SIZE; i++)
		remote->held[slot_of(trail->numbers[i])] = trail->numbers[i] * REMOTE_BLOCK_SIZE + 1;
	memset(remote->is_on_trail, 0, sizeof(remote->is_on_trail));
	trail->count = 0;
	remote->trail = trail;
}

static bool fetch(struct remote *remote, uint64_t address, void *bytes, size_t size)
{
	errno = 0;
	bool is_whole = process_read_memory(remote->pid, address, bytes, size) == size;
	remote->has_failed |= !is_whole;
	remote->is_denied |= errno == EPERM;
	return is_whole;
}

/* From the address to the end of its block; empty on failure. */
static struct slice block_at(struct remote *remote, uint64_t address)
{
	uint64_t number = address / REMOTE_BLOCK_SIZE, start = number * REMOTE_BLOCK_SIZE;
	size_t slot = slot_of(number);
	char *block = block_in(remote, slot);
	if (remote->held[slot] != start + 1)
		remote->held[slot] = fetch(remote, start, block, REMOTE_BLOCK_SIZE) ? start + 1 : 0;
	if (remote->trail && remote->held[slot] && !remote->is_on_trail[slot]) {
		remote->is_on_trail[slot] = true;
		remote->trail->numbers[remote->trail->count++] = number;
	}
	return remote->held[slot] ? slice_between(block + (address - start), block + REMOTE_BLOCK_SIZE)
	                          : slice_from("");
}

static bool copy(struct remote *remote, uint64_t address, char *bytes, size_t size)
{
	if (size > REMOTE_BLOCK_SIZE)
		return fetch(remote, address, bytes, size);
	for (size_t done = 0; done < size;) {
		struct slice part = block_at(remote, address + done);
		if (!part.len)
			return false;
		memcpy(bytes + done, part.ptr, MIN_OF(part.len, size - done));
		done += part.len;
	}
	return true;
}

uint64_t remote_number(struct remote *remote, uint64_t address, size_t size)
{
	uint64_t number = 0;
	return copy(remote, address, (char *)&number, MIN_OF(size, sizeof(number))) ? le64toh(number) : 0;
}

bool remote_bytes(struct remote *remote, uint64_t address, size_t size, struct buffer *bytes)
{
	remote->has_failed |= size > REMOTE_BYTES_MAX;
	if (size > REMOTE_BYTES_MAX || !copy(remote, address, buffer_reserve(bytes, size), size))
		return false;
	bytes->len += size;
	return true;
}

bool remote_string(struct remote *remote, uint64_t address, size_t len_max, struct buffer *text)
{
	size_t start = text->len;
	for (struct slice part; text->len - start < len_max && (part = block_at(remote, address)).len;
	     address += part.len) {
		const char *end = slice_find_byte(part, '\0');
		buffer_add(text, end ? slice_between(part.ptr, end) : part);
		if (end && text->len - start < len_max)
			return true;
	}
	text->len = start;
	return false;
}
