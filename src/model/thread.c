#include "model/thread.h"

void threads_release(struct threads *threads)
{
	mem_free(threads->list.items);
	strtab_release(&threads->keys);
	buffer_release(&threads->key);
}

thread_id threads_add(struct threads *threads, struct sampled_thread thread)
{
	int64_t ids[] = { MAX_OF(thread.pid, THREAD_NO_ID), MAX_OF(thread.tid, THREAD_NO_ID) };
	if (!thread.name.len && thread.pid < 0 && thread.tid < 0)
		return 0;
	threads->key.len = 0;
	buffer_add(&threads->key, (struct slice){ (const char *)ids, sizeof(ids) });
	buffer_add(&threads->key, thread.name);
	uint32_t number = strtab_intern(&threads->keys, buffer_slice(&threads->key));
	if (number == threads->list.count)
		VECTOR_PUSH(threads->list,
		            (struct sampled_thread){ slice_skip(strtab_get(&threads->keys, number), sizeof(ids)),
		                                     ids[0], ids[1] });
	return 1 + number;
}
