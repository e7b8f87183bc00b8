/* Named stacks into the sink, as the reader of `perf script` text would fold the same samples. */
#ifndef FG_MACHINE_TO_SINK_H
#define FG_MACHINE_TO_SINK_H

#include "machine/options.h"
#include "machine/stacks.h"
#include "model/sink.h"

/* `naming` is that of the machine. */
struct stack_consumer *stacks_to_sink(const struct perf_opts *opts, const struct binary_opts *naming,
                                      struct sink *sink);
/* As in fold.h. */
void stacks_to_sink_expect_waits(struct stack_consumer *consumer);
void stacks_to_sink_expect_simpleperf(struct stack_consumer *consumer);
void stacks_to_sink_report(const struct stack_consumer *consumer);

#endif
