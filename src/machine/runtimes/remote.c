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
	size_t slot = (number ^ number / REMOTE_BLOCKS) % REMOTE_BLOCKS;
	if (!remote->blocks)
		remote->blocks = mem_alloc(REMOTE_BLOCKS, REMOTE_BLOCK_SIZE);
	char *block = remote->blocks + slot * REMOTE_BLOCK_SIZE;
	if (remote->held[slot] != start + 1)
		remote->held[slot] = fetch(remote, start, block, REMOTE_BLOCK_SIZE) ? start + 1 : 0;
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
	if (!copy(remote, address, buffer_reserve(bytes, size), size))
		return false;
	bytes->len += size;
	return true;
}

bool remote_string(struct remote *remote, uint64_t address, size_t len_max, struct buffer *text)
{
	size_t len = 0;
	while (len < len_max && remote_number(remote, address + len, 1))
		len++;
	return len < len_max && remote_bytes(remote, address, len + 1, text) && text->len--;
}
