/* Reading from another process, or from one of its threads, while it runs. */
#ifndef FG_IO_PROCESS_H
#define FG_IO_PROCESS_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/uio.h>

/* Returns how many bytes could be read, and sets errno if none. */
size_t process_read_memory(pid_t id, uint64_t address, void *bytes, size_t size);

static inline struct iovec process_piece(uint64_t address, size_t size)
{
	return (struct iovec){ (void *)(uintptr_t)address, size }; /* NOLINT(performance-no-int-to-ptr): not ours */
}

/* The same for several pieces, in one call. It stops at the first that cannot be read. */
size_t process_read_pieces(pid_t id, const struct iovec *there, const struct iovec *here, size_t count);

/* The id that it has for itself, which differs in a container. */
pid_t process_innermost_id(pid_t id);

#endif
