/* From a picture's boxes back to stacks: a box's caller is the box under it in the row one nearer the root, and its
 * self weight is its count less its callees'. The weights given to the sink add up to the root's count. */
#ifndef FG_COLLAPSE_SVG_RECOVER_H
#define FG_COLLAPSE_SVG_RECOVER_H

#include "collapse/svg/picture.h"

/* It reorders the boxes. Returns 0, or -1 after reporting. */
int recover_stacks(struct picture *picture, struct sink *sink);

#endif
