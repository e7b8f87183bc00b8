/* Uses of fg-scope.h, one for each argument. It is linked with throws.cpp. */
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fg-scope.h"

void catch_all(void);
void overloads(void);

static void leave_early(int early)
{
	FG_FUNCTION();
	if (early)
		return;
	FG_SCOPE("late");
}

static void returns(void)
{
	for (int i = 0; i < 3; i++)
		leave_early(i);
}

static void exceptions(void)
{
	FG_SCOPE("from C");
	catch_all();
}

static void *work(void *rounds)
{
	FG_SCOPE("thread");
	for (int i = 0; i < *(int *)rounds; i++)
		leave_early(1);
	pthread_exit(NULL);
}

/* Many short threads, with tables printed while they run. */
static void threads(void)
{
	int rounds = 1000;
	FILE *discard = tmpfile();
	for (int wave = 0; discard && wave < 25; wave++) {
		pthread_t ids[4];
		for (int i = 0; i < 4; i++)
			pthread_create(&ids[i], NULL, work, &rounds);
		fg_scope_print(discard);
		for (int i = 0; i < 4; i++)
			pthread_join(ids[i], NULL);
	}
	if (discard)
		fclose(discard);
}

static void tags(void)
{
	static const char *const texts[] = { "a;b | \"c\" \\x41", "line\nbreak\033[2J", "caf\303\251", "", NULL };
	char reused[8];
	for (int i = 0; i < 5; i++) {
		FG_SCOPE(texts[i]);
	}
	for (int i = 0; i < 3; i++) {
		snprintf(reused, sizeof(reused), "job%d", i % 2);
		FG_SCOPE(reused);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void nest(int depth)
{
	FG_SCOPE("nest");
	if (depth)
		nest(depth - 1);
	else
		poll(NULL, 0, 5);
}

static void nests(void)
{
	nest(3);
}

static void jumps(void)
{
	static jmp_buf back;
	FG_SCOPE("outer");
	if (!setjmp(back)) {
		FG_SCOPE("abandoned");
		longjmp(back, 1);
	}
}

static void forks(void)
{
	leave_early(1);
	FG_SCOPE("open");
	if (fork() == 0) {
		FG_SCOPE("child");
		exit(0);
	}
	wait(NULL);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} scenes[] = {
		{ "returns", returns }, { "exceptions", exceptions }, { "threads", threads },
		{ "tags", tags },       { "jumps", jumps },           { "forks", forks },
		{ "nests", nests },     { "overloads", overloads },
	};
	for (int arg = 1; arg < argc; arg++)
		for (size_t i = 0; i < sizeof(scenes) / sizeof(*scenes); i++)
			if (strcmp(argv[arg], scenes[i].name) == 0)
				scenes[i].run();
	fg_scope_print(stdout);
	return 0;
}
