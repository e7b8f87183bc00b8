#include "collapse/stacks/hotspot.h"

#define ENDING(text)                                                                                                   \
	{                                                                                                              \
		text, sizeof(text) - 1                                                                                 \
	}

/* The JVM calls a thread runnable while it waits in one of these. */
static const struct slice native_waits[] = {
	ENDING(".socketAccept"),
	ENDING(".socketRead0"),
	ENDING(".waitForNewConnection"),
	ENDING("DatagramSocketImpl.receive0"),
	ENDING("DatagramChannelImpl.receive0"),
	ENDING("sun.nio.ch.Net.accept"),
	ENDING("sun.nio.ch.Net.poll"),
	ENDING("sun.nio.ch.SocketDispatcher.read0"),
	ENDING("sun.nio.ch.SocketDispatcher.readv0"),
	ENDING("EPoll.wait"),
	ENDING("sun.nio.ch.KQueue.poll"),
	ENDING("sun.nio.ch.KQueue.keventPoll"),
	ENDING("sun.nio.ch.KQueueArrayWrapper.kevent0"),
	ENDING("sun.nio.ch.PollArrayWrapper.poll0"),
	ENDING("sun.nio.ch.PollSelectorImpl.poll"),
	ENDING("sun.nio.ch.WindowsSelectorImpl$SubSelector.poll0"),
	ENDING("sun.nio.ch.Iocp.getQueuedCompletionStatus"),
	ENDING("sun.nio.fs.LinuxWatchService.poll"),
	ENDING("sun.nio.fs.WindowsNativeDispatcher.GetQueuedCompletionStatus0"),
	ENDING("kqueue.Native.keventWait"),
	ENDING("java.lang.ProcessHandleImpl.waitForProcessExit0"),
	ENDING("java.lang.UNIXProcess.waitForProcessExit"),
	ENDING("java.lang.ref.Reference.waitForReferencePendingList"),
	ENDING("java.lang.VirtualThread.takeVirtualThreadListToUnblock"),
	/* A virtual thread that waits for a carrier. */
	ENDING("java.lang.VirtualThread.park"),
	ENDING("java.lang.VirtualThread.parkNanos"),
	ENDING("java.lang.VirtualThread.tryYield"),
	ENDING("java.lang.VirtualThread.yieldContinuation"),
	ENDING("jdk.internal.vm.Continuation.yield"),
	ENDING("jdk.internal.vm.Continuation.yield0"),
};

/* Where there is a state, it tells of these. */
static const struct slice stated_waits[] = {
	ENDING("misc.Unsafe.park"),
	ENDING("java.lang.Object.wait0"),
	ENDING("java.lang.Thread.sleep0"),
	ENDING("java.lang.Thread.sleepNanos0"),
};

static bool ends_with_any(struct slice method, const struct slice *endings, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (method.len >= endings[i].len && slice_last(method) == slice_last(endings[i]) &&
		    slice_equal(slice_skip(method, method.len - endings[i].len), endings[i]))
			return true;
	return false;
}

static bool waits_in(const struct hotspot_thread *thread, struct slice method)
{
	if (thread->state == HOTSPOT_UNSTATED && ends_with_any(method, stated_waits, ARRAY_LEN(stated_waits)))
		return true;
	if (thread->is_listed_apart && slice_ends_with(method, "jdk.internal.vm.Continuation.run"))
		return true;
	return ends_with_any(method, native_waits, ARRAY_LEN(native_waits)) ||
	       (slice_find_byte(method, 'W') && slice_contains(method, "epollWait")) ||
	       (slice_ends_with(method, "accept0") && slice_contains(method, "Socket"));
}

static bool is_service(struct slice name)
{
	const char *compiler = slice_find(name, " CompilerThread");
	return (compiler && compiler - name.ptr >= 2 && compiler[-2] == 'C') || slice_is(name, "Signal Dispatcher") ||
	       slice_is(name, "Service Thread") || slice_is(name, "Attach Listener") ||
	       slice_is(name, "Notification Thread") || slice_is(name, "Monitor Deflation Thread") ||
	       slice_is(name, "Sweeper thread") || slice_is(name, "DestroyJavaVM");
}

static struct slice without_number(struct slice name)
{
	struct slice stem = name;
	while (is_digit(slice_last(stem)))
		stem.len--;
	return stem.len < name.len && slice_chop(&stem, "-") && stem.len ? stem : name;
}

void hotspot_name_thread(struct stack_text *text, struct slice name, int64_t id)
{
	const struct java_opts *opts = text->opts;
	struct hotspot_thread *thread = text->state;
	thread->is_service = is_service(name);
	if (sink_wants_threads(text->sink))
		text->thread = sink_thread(text->sink, (struct sampled_thread){ name, THREAD_NO_ID, id });
	if (!opts->omits_thread_name && name.len)
		stack_text_set_root(text, opts->has_thread_id ? name : without_number(name));
}

void hotspot_set_state(struct stack_text *text, struct slice word)
{
	struct hotspot_thread *thread = text->state;
	if (thread->state != HOTSPOT_IDLE)
		thread->state = slice_starts_with(word, "RUNNABLE") ? HOTSPOT_RUNNABLE : HOTSPOT_IDLE;
}

int hotspot_take_frame(struct stack_text *text, struct slice frame)
{
	struct hotspot_thread *thread = text->state;
	if (thread->state == HOTSPOT_IDLE)
		return 0;
	struct slice rest = frame, method = slice_trim(slice_next_field(&rest, '('));
	if (!method.len || !slice_find_byte(frame, '('))
		return input_malformed(sink_input(text->sink), "expected 'at METHOD(SOURCE)'");
	if (text->frames.count == thread->carrier_count && waits_in(thread, method))
		thread->state = HOTSPOT_IDLE;
	return java_push_method(text, frame, method, '.');
}

int hotspot_end_thread(struct stack_text *text, struct input *in)
{
	struct hotspot_thread *thread = text->state, ended = *thread;
	*thread = (struct hotspot_thread){ 0 };
	if (ended.state == HOTSPOT_NONE)
		return 0;
	size_t count = text->frames.count;
	if ((ended.state != HOTSPOT_RUNNABLE && ended.state != HOTSPOT_UNSTATED) || ended.is_service ||
	    (!count && (ended.may_be_service || !text->has_root))) {
		stack_text_drop(text);
		return 0;
	}
	if (ended.state == HOTSPOT_UNSTATED && ended.is_listed_apart && !text->has_warned) {
		text->has_warned = true;
		diag_warn(in->diag,
		          "%s: this dump gives no states, so threads that wait for a monitor count as running",
		          in->name);
	}
	if (ended.carrier_count) { /* the mounted thread's frames come last, but are the inner ones */
		stack_text_reverse(text, 0, ended.carrier_count);
		stack_text_reverse(text, ended.carrier_count, count);
		stack_text_reverse(text, 0, count);
	}
	return stack_text_add(text, weight_of(1));
}
