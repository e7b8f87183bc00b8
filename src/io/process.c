#include "io/process.h"

#include <errno.h>
#include <stdio.h>
#include <sys/uio.h>

#include "io/file.h"

size_t process_read_memory(pid_t id, uint64_t address, void *bytes, size_t size)
{
#ifdef __linux__
	struct iovec local = { bytes, size };
	struct iovec remote = { (void *)(uintptr_t)address, size }; /* NOLINT(performance-no-int-to-ptr) */
	ssize_t len = process_vm_readv(id, &local, 1, &remote, 1, 0);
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
