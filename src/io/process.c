#include "io/process.h"

#include <errno.h>
#include <stdio.h>

#include "io/file.h"

size_t process_read_memory(pid_t id, uint64_t address, void *bytes, size_t size)
{
	struct iovec there = process_piece(address, size);
	return process_read_pieces(id, &there, &(struct iovec){ bytes, size }, 1);
}

size_t process_read_pieces(pid_t id, const struct iovec *there, const struct iovec *here, size_t count)
{
#ifdef __linux__
	ssize_t len = process_vm_readv(id, here, count, there, count, 0);
	return len < 0 ? 0 : (size_t)len;
#else
	errno = ENOSYS;
	return 0;
#endif
}

pid_t process_innermost_id(pid_t id)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	char path[sizeof("/proc/-2147483648/status")];
	snprintf(path, sizeof(path), "/proc/%d/status", id);
	regular_file_read(path, &text);
	for (struct slice rest = buffer_slice(&text); rest.len;) {
		struct slice line = slice_next_field(&rest, '\n');
		uint64_t inner;
		if (slice_eat(&line, "NSpid:") && slice_to_u64(slice_last_word(&line), &inner))
			return (pid_t)inner;
	}
	return id;
}
