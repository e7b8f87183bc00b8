/* An image is a process of x86-64 in one small ELF file: the file is its program, and the file's bytes are its memory.
 * The entry address is that of a list of samples. The sources in images/ include this too. */
#ifndef FG_TESTS_IMAGE_FORMAT_H
#define FG_TESTS_IMAGE_FORMAT_H

/* The memory repeats from the base on, with zeros after each copy of the file. */
#define IMAGE_BASE 0x100000000
#define IMAGE_PERIOD 0x2000
#define IMAGE_MEMORY_SIZE 0x100000
/* The first copy is mapped as the program, and the one that is this much further as a JIT's code. */
#define IMAGE_JIT_DISTANCE 0x10000

/* The words of a sample. The list ends at a pc of 0. */
#define SAMPLE_PC 0
#define SAMPLE_SP 1
#define SAMPLE_STACK_END 2
#define SAMPLE_RBP 3
#define SAMPLE_RAX 4
#define SAMPLE_R13 5
#define SAMPLE_R14 6
#define SAMPLE_FLAGS 7
/* Once the stack has been copied, the process writes this word to this address. */
#define SAMPLE_WRITE_ADDRESS 8
#define SAMPLE_WRITE_WORD 9
#define SAMPLE_WORDS 10

/* Without the first, the sample is of a thread with this id, of which /proc knows nothing. */
#define SAMPLE_IS_AT_WORK 1
#define IMAGE_THREAD 0x7fffffff
#define SAMPLE_IS_LATE 2   /* a second has passed */
#define SAMPLE_IS_DENIED 4 /* the memory may not be read */

#endif
