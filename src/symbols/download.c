#include "symbols/download.h"

#include <stdlib.h>

static bool are_servers_spent;

bool download_has_servers(void)
{
	const char *urls = getenv("DEBUGINFOD_URLS");
	return urls && slice_trim(slice_from(urls)).len;
}

static struct download *refuse(struct diag *diag, const char *why)
{
	are_servers_spent = true;
	diag_warn(diag, "DEBUGINFOD_URLS is set, but nothing is downloaded: %s", why);
	return NULL;
}

#ifdef HAVE_DEBUGINFOD

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "symbols/elf-file.h"

/* Where DEBUGINFOD_TIMEOUT and DEBUGINFOD_MAXTIME say nothing: with no new byte, and for one file. */
#define SILENCE_MAX_S 30
#define DURATION_MAX_S 300
#define PROGRESS_MS 100

struct download {
	enum download_kind kind;
	struct build_id id;
	const char *path;
	struct diag *diag;
	pthread_t thread;
	uint64_t silence_max_ns, duration_max_ns;
	atomic_long bytes, size;
	atomic_bool is_over, is_cancelled;

	/* The thread's, until it is over. */
	uint64_t start_ns, heard_ns;
	const char *passed_limit;
	int error;
	struct downloaded files;
};

/* It brings libcurl and a TLS library along, which would slow the start of every run, so it is loaded when needed. */
static struct {
	__typeof__(debuginfod_begin) *begin;
	__typeof__(debuginfod_end) *end;
	__typeof__(debuginfod_find_debuginfo) *find_debuginfo, *find_executable;
	__typeof__(debuginfod_set_progressfn) *set_progressfn;
} library;

static _Thread_local struct download *own_download;

static bool load_library(void)
{
	void *handle = dlopen("libdebuginfod.so.1", RTLD_NOW);
#define LOAD(name) (library.name = (__typeof__(library.name))dlsym(handle, "debuginfod_" #name))
	return handle && LOAD(end) && LOAD(find_debuginfo) && LOAD(find_executable) && LOAD(set_progressfn) &&
	       LOAD(begin);
}

static uint64_t limit_ns(const char *variable, uint64_t usual_s)
{
	const char *text = getenv(variable);
	uint64_t seconds;
	if (!text || !slice_to_u64(slice_from(text), &seconds))
		seconds = usual_s;
	return seconds && seconds < UINT32_MAX ? seconds * NS_PER_SECOND : UINT64_MAX;
}

/* The library calls this about once a second, and gives up on anything but 0. */
static int note_progress(debuginfod_client *client, long bytes, long size)
{
	(void)client;
	struct download *download = own_download;
	uint64_t now_ns = clock_now_ns();
	if (size > 0 && bytes != download->bytes) { /* without a size, it counts its own rounds */
		download->bytes = bytes;
		download->size = size;
		download->heard_ns = now_ns;
	}
	if (now_ns - download->heard_ns > download->silence_max_ns)
		download->passed_limit = "DEBUGINFOD_TIMEOUT";
	else if (now_ns - download->start_ns > download->duration_max_ns)
		download->passed_limit = "DEBUGINFOD_MAXTIME";
	return download->is_cancelled || download->passed_limit;
}

static Elf *fetch(struct download *download, debuginfod_client *client, struct build_id id)
{
	download->start_ns = download->heard_ns = clock_now_ns();
	int fd = (download->kind == DOWNLOAD_PROGRAM ? library.find_executable
	                                             : library.find_debuginfo)(client, id.bytes, id.len, NULL);
	Elf *elf = fd < 0 ? NULL : elf_file_adopt(fd);
	if (elf && build_id_equal(elf_file_build_id(elf), id))
		return elf;
	download->error = fd < 0 ? -fd : ENOEXEC;
	elf_end(elf);
	return NULL;
}

static void *work(void *context)
{
	struct download *download = own_download = context;
	debuginfod_client *client = library.begin();
	if (client) {
		library.set_progressfn(client, note_progress);
		download->files.elf = fetch(download, client, download->id);
		struct build_id shared = download->kind == DOWNLOAD_DEBUG_FILE && download->files.elf
		                                 ? elf_file_shared_id(download->files.elf)
		                                 : (struct build_id){ 0 };
		if (shared.len)
			download->files.shared = fetch(download, client, shared);
		library.end(client);
	} else {
		download->error = ENOMEM;
	}
	download->is_over = true;
	return NULL;
}

/* Signals are for the main thread. */
static int start_thread(struct download *download)
{
	sigset_t others, before;
	sigfillset(&others);
	sigdelset(&others, SIGBUS);
	pthread_sigmask(SIG_BLOCK, &others, &before);
	int error = pthread_create(&download->thread, NULL, work, download);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return error;
}

struct download *download_start(enum download_kind kind, struct build_id id, const char *path, struct diag *diag)
{
	if (!id.len || are_servers_spent || !download_has_servers())
		return NULL;
	if (!library.begin && !load_library())
		return refuse(diag, "libdebuginfod.so.1 is missing; on Debian, install libdebuginfod1");
	struct download *download = mem_alloc(1, sizeof(*download));
	*download = (struct download){ kind,
		                       id,
		                       path,
		                       diag,
		                       .silence_max_ns = limit_ns("DEBUGINFOD_TIMEOUT", SILENCE_MAX_S),
		                       .duration_max_ns = limit_ns("DEBUGINFOD_MAXTIME", DURATION_MAX_S) };
	int error = start_thread(download);
	if (!error)
		return download;
	mem_free(download);
	return refuse(diag, strerror(error));
}

bool download_is_over(const struct download *download)
{
	return !download || download->is_over;
}

static const char *describe(const struct download *download)
{
	return download->kind == DOWNLOAD_PROGRAM ? "a copy" : "debug information";
}

static void report(const struct download *download)
{
	if (download->files.elf && download->bytes)
		diag_note(download->diag, "%s: downloaded %s", download->path, describe(download));
	if (download->error == ENOEXEC) {
		diag_warn(download->diag, "%s: debuginfod sent a file that is not of this build; it is not used",
		          download->path);
		return;
	}
	if (are_servers_spent || (!download->passed_limit && (!download->error || download->error == ENOENT)))
		return;
	are_servers_spent = true;
	const char *limit = !download->passed_limit && download->error == ETIME ? "DEBUGINFOD_TIMEOUT or _MAXTIME"
	                                                                        : download->passed_limit;
	diag_warn(download->diag, "%s: cannot download %s: %s%s; debuginfod is not asked again in this run",
	          download->path, describe(download), limit ? "it took longer than " : strerror(download->error),
	          limit ? limit : "");
}

static struct downloaded join(struct download *download)
{
	pthread_join(download->thread, NULL);
	struct downloaded files = download->files;
	mem_free(download);
	return files;
}

struct downloaded download_finish(struct download *download)
{
	if (!download)
		return (struct downloaded){ 0 };
	for (int waited_ms = 1; !download->is_over; waited_ms++) {
		poll(NULL, 0, 1);
		if (waited_ms % PROGRESS_MS == 0)
			diag_progress(download->diag, "%s: downloading %s, %.1f of %.1f MB", download->path,
			              describe(download), (double)download->bytes / 1e6, (double)download->size / 1e6);
	}
	diag_clear_progress(download->diag);
	report(download);
	return join(download);
}

void download_cancel(struct download *download)
{
	if (!download)
		return;
	download->is_cancelled = true;
	struct downloaded files = join(download);
	elf_end(files.elf);
	elf_end(files.shared);
}

#else

struct download *download_start(enum download_kind kind, struct build_id id, const char *path, struct diag *diag)
{
	(void)kind, (void)path;
	return !id.len || are_servers_spent || !download_has_servers()
	               ? NULL
	               : refuse(diag, "this build has no libdebuginfod");
}

bool download_is_over(const struct download *download)
{
	return !download;
}

struct downloaded download_finish(struct download *download)
{
	(void)download;
	return (struct downloaded){ 0 };
}

void download_cancel(struct download *download)
{
	(void)download;
}

#endif
