/* Writing to the mailbox. No wait outlasts the recorder, or the mailbox's patience. */
#ifndef FG_RECORD_ALLOC_HOOK_POST_H
#define FG_RECORD_ALLOC_HOOK_POST_H

#include "record/alloc/mailbox-format.h"

/* The one that the environment names, or NULL. */
struct mailbox *post_attach(void);

/* Take the lock, and return room for a letter of up to that size. NULL, and no lock, if the letter is lost. */
struct letter *post_begin(struct mailbox *box, size_t size);
/* Send it, give up the lock, and wait if it is awaited. */
void post_end(struct mailbox *box, const struct letter *letter);

#endif
