/* Reading the mailbox's ring. The recorded programs can write anything there, so nothing is taken on trust. */
#ifndef FG_RECORD_ALLOC_LETTERS_H
#define FG_RECORD_ALLOC_LETTERS_H

#include "base/slice.h"
#include "record/alloc/mailbox-format.h"

/* Copy the letter that `bytes` start with, as far as its kind goes, and point to an allocation's stack. Returns false
 * if it is malformed. */
bool letter_read(struct slice bytes, struct allocation_letter *letter, struct slice *stack);

#endif
