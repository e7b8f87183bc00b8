/* The program of app.data, for x86-64:
 *
 *	cc -O2 -fomit-frame-pointer -static -nostdlib -Wl,--build-id,-z,noseparate-code,-e,start -o app.elf app.c
 *	perf record -e cpu-clock:u -c 1000000 -e page-faults/period=1/u --call-graph dwarf,64 --user-callchains
 *
 * The recording calls it /demo/app, and was stripped of all that describes the machine. */
#define FRAME __attribute__((noipa)) /* NOLINT(clang-diagnostic-unknown-attributes) */

static volatile long sink;

static FRAME void spin(long count)
{
	while (count--)
		sink++;
}

static FRAME void heavy(void)
{
	spin(9000000);
	sink++;
}

static FRAME void light(void)
{
	spin(3000000);
	sink++;
}

void start(void)
{
	__asm__ volatile(".cfi_undefined rip"); /* the outermost frame */
	heavy();
	light();
	__asm__ volatile("syscall" : : "a"(60), "D"(0)); /* exit(0) */
}
