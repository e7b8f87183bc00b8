/* Built twice, with -DNAME=apple and -DNAME=pear: the same code under two names. */
#ifndef NAME
#define NAME apple
#endif

static __attribute__((noinline)) void NAME(void (*work)(long))
{
	work(8000);
	__asm__ volatile("" ::: "memory");
}

void enter(void (*work)(long))
{
	NAME(work);
	__asm__ volatile("" ::: "memory");
}
