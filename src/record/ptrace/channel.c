#include "record/ptrace/channel.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#define READ_SIZE ((size_t)256 << 10)

void channel_release(struct channel *channel)
{
	close(channel->fd);
	buffer_release(&channel->out);
	buffer_release(&channel->in);
}

void channel_post(struct channel *channel, struct note note, struct slice body)
{
	note.body_size = (uint32_t)body.len;
	buffer_add(&channel->out, (struct slice){ (const char *)&note, sizeof(note) });
	buffer_add(&channel->out, body);
}

/* The bytes move only when no more are left than were used, so that each moves about once. */
static void drop_used(struct buffer *buffer, size_t *used)
{
	if (!*used || *used < buffer->len - *used)
		return;
	buffer->len -= *used;
	memmove(buffer->data, buffer->data + *used, buffer->len);
	*used = 0;
}

void channel_flush(struct channel *channel)
{
	if (!channel_backlog(channel))
		return;
	ssize_t count = send(channel->fd, channel->out.data + channel->sent, channel_backlog(channel),
	                     MSG_DONTWAIT | MSG_NOSIGNAL);
	if (count >= 0)
		channel->sent += (size_t)count;
	else if (errno == EPIPE || errno == ECONNRESET)
		channel->sent = channel->out.len;
	drop_used(&channel->out, &channel->sent);
}

void channel_fill(struct channel *channel)
{
	drop_used(&channel->in, &channel->taken);
	ssize_t count = recv(channel->fd, buffer_reserve(&channel->in, READ_SIZE), READ_SIZE, MSG_DONTWAIT);
	if (count > 0)
		channel->in.len += (size_t)count;
	else if (count == 0 || errno != EAGAIN)
		channel->has_ended = true;
}

bool channel_take(struct channel *channel, struct note *note, struct slice *body)
{
	struct slice rest = slice_skip(buffer_slice(&channel->in), channel->taken);
	if (rest.len < sizeof(*note))
		return false;
	memcpy(note, rest.ptr, sizeof(*note));
	rest = slice_skip(rest, sizeof(*note));
	if (rest.len < note->body_size)
		return false;
	*body = slice_take(rest, note->body_size);
	channel->taken += sizeof(*note) + body->len;
	return true;
}
