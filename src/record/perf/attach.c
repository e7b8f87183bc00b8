#include "record/perf/attach.h"

#include <errno.h>
#include <unistd.h>

#include "record/perf/advice.h"

#define THREAD_SCANS_MAX 16
#define BIRTH_RECORD_DELAY_US 1000 /* a thread shows in /proc just before its birth is recorded */

struct attachment {
	struct perf_feed *feed;
	struct intmap covered; /* the threads that have events, or cannot have them */
	size_t added;
};

/* Add the process's threads that are not covered. Returns 0 or an errno. */
static int add_threads(struct attachment *attachment, pid_t pid, bool is_first_scan)
{
	struct id_list tids = { 0 };
	size_t added_before = attachment->added;
	int error = 0;

	system_threads(pid, &tids);
	for (size_t i = 0; i < tids.count && (!error || error == ESRCH); i++) {
		uint64_t tid = (uint64_t)tids.items[i];

		if (!is_first_scan && !intmap_get(&attachment->covered, tid))
			usleep(BIRTH_RECORD_DELAY_US);
		perf_feed_drain(attachment->feed);
		if (intmap_get(&attachment->covered, tid))
			continue;
		*intmap_put(&attachment->covered, tid) = 1;
		error = event_set_add(&attachment->feed->events, tids.items[i]);
		attachment->added += !error;
	}
	mem_free(tids.items);
	if (attachment->added > added_before)
		machine_scan_process(attachment->feed->machine, pid);
	if (error && error != ESRCH)
		return error;
	return is_first_scan && attachment->added == added_before ? ESRCH : 0;
}

/* Threads and children are born meanwhile. One whose birth is recorded has inherited the events, and must not get them
 * twice. Returns 0, or an errno and the process that gave it. */
static int attach_to_processes(struct perf_feed *feed, const struct id_list *pids, pid_t *failed, struct diag *diag)
{
	struct attachment attachment = { .feed = feed };
	struct id_list family = { 0 }, refused = { 0 };
	int error = 0;

	feed->new_threads = &attachment.covered;
	for (int scan = 0; scan < THREAD_SCANS_MAX && !error; scan++) {
		size_t added_before = attachment.added;

		system_family(pids, &family);
		for (size_t i = 0; i < family.count && !error; i++) {
			*failed = family.items[i];
			if (!id_list_has(&refused, *failed))
				error = add_threads(&attachment, *failed, scan == 0);
			if (i < pids->count || !(error == ESRCH || perf_error_is_refusal(error)))
				continue;
			if (error != ESRCH) {
				diag_warn(diag, "leaving out process %d, a descendant: %s", *failed, strerror(error));
				VECTOR_PUSH(refused, *failed);
			}
			error = 0;
		}
		if (attachment.added == added_before)
			break;
	}
	feed->new_threads = NULL;
	intmap_release(&attachment.covered);
	mem_free(family.items);
	mem_free(refused.items);
	return error;
}

static int attach_to_system(struct perf_feed *feed)
{
	struct id_list pids = { 0 };
	int error = event_set_add(&feed->events, EVENT_SET_ALL_THREADS);

	if (error)
		return error;
	system_processes(&pids);
	for (size_t i = 0; i < pids.count; i++) {
		machine_scan_process(feed->machine, pids.items[i]);
		perf_feed_drain(feed);
	}
	mem_free(pids.items);
	return 0;
}

int perf_attach(struct perf_feed *feed, const struct target *target, struct buffer *refusal, struct diag *diag)
{
	pid_t pid = target->pids.count ? target->pids.items[0] : 0;
	int error;

	if (target->whole_system)
		error = attach_to_system(feed);
	else if (target->is_command)
		error = event_set_add(&feed->events, pid);
	else
		error = attach_to_processes(feed, &target->pids, &pid, diag);

	if (!error)
		return 0;
	if (error == EMFILE)
		return diag_error(diag, "too many open files: each thread takes one for each CPU; raise 'ulimit -Hn'");
	if (target->whole_system)
		return diag_error(diag, "cannot sample the whole system: %s", strerror(error));
	if (!perf_error_is_refusal(error))
		return diag_error(diag, "cannot sample process %d: %s", pid, strerror(error));
	perf_advise_on_process(refusal, pid);
	return -1;
}
