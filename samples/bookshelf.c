/* A toy search engine to profile: it writes books of made-up words, indexes them, packs them and answers queries. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { BOOKS = 48, BOOK_BYTES = 1 << 19, WORD_BYTES = 16, SLOTS = 1 << 16, WINDOW_BYTES = 20, QUERIES = 6 };

struct term {
	char word[WORD_BYTES];
	unsigned count;
};

static char book[BOOK_BYTES];
static struct term terms[SLOTS];
static uint64_t random_state = 1;

static unsigned random_below(unsigned limit)
{
	random_state = random_state * 6364136223846793005U + 1442695040888963407U;
	return (unsigned)(random_state >> 33) % limit;
}

static size_t write_syllable(char *out)
{
	out[0] = "tnsrlkm"[random_below(7)];
	out[1] = "aeio"[random_below(4)];
	return 2;
}

static size_t write_word(char *out)
{
	size_t len = 0;

	for (unsigned left = 1 + random_below(3); left > 0; left--)
		len += write_syllable(out + len);
	out[len] = '\0';
	return len;
}

static void write_book(void)
{
	for (size_t len = 0; len + WORD_BYTES < BOOK_BYTES;) {
		len += write_word(book + len);
		book[len++] = ' ';
		book[len] = '\0';
	}
}

static size_t common_prefix(const char *a, const char *b)
{
	size_t len = 0;

	while (a[len] && a[len] == b[len])
		len++;
	return len;
}

static int compare_words(const char *a, const char *b)
{
	size_t len = common_prefix(a, b);

	return a[len] - b[len];
}

static unsigned hash_word(const char *word)
{
	unsigned hash = 2166136261U;

	for (; *word; word++)
		hash = (hash ^ (unsigned char)*word) * 16777619U;
	return hash;
}

static struct term *find_term(const char *word)
{
	unsigned slot = hash_word(word) % SLOTS;

	while (terms[slot].count && compare_words(terms[slot].word, word) != 0)
		slot = (slot + 1) % SLOTS;
	return &terms[slot];
}

static const char *read_word(const char *text, char *word)
{
	while (*text != ' ')
		*word++ = *text++;
	*word = '\0';
	return text + 1;
}

static void count_word(const char *word)
{
	struct term *term = find_term(word);

	if (term->count++ == 0)
		memcpy(term->word, word, WORD_BYTES);
}

static void index_book(void)
{
	char word[WORD_BYTES] = "";

	for (const char *text = book; *text;) {
		text = read_word(text, word);
		count_word(word);
	}
}

static size_t longest_match(const char *text)
{
	size_t best = 0;

	for (size_t back = 1; back <= WINDOW_BYTES; back++) {
		size_t len = common_prefix(text, text - back);

		if (len > best)
			best = len;
	}
	return best;
}

/* The size of the book if each repeat were a two-byte reference. */
static size_t pack_book(void)
{
	size_t size = WINDOW_BYTES;

	for (const char *text = book + WINDOW_BYTES; *text;) {
		size_t len = longest_match(text);

		text += len > 2 ? len : 1;
		size += len > 2 ? 2 : 1;
	}
	return size;
}

static size_t add_book(void)
{
	write_book();
	index_book();
	return pack_book();
}

static unsigned smaller(unsigned a, unsigned b)
{
	return a < b ? a : b;
}

static unsigned edit_distance(const char *a, const char *b)
{
	unsigned row[WORD_BYTES], last = 0;

	for (unsigned j = 0; j < WORD_BYTES; j++)
		row[j] = j;
	for (unsigned i = 0; a[i]; i++) {
		unsigned diagonal = row[0]++;

		for (unsigned j = 0; b[j]; j++) {
			last = smaller(diagonal + (a[i] != b[j]), smaller(row[j], row[j + 1]) + 1);
			diagonal = row[j + 1];
			row[j + 1] = last;
		}
	}
	return last;
}

static size_t search_fuzzy(const char *word)
{
	size_t hits = 0;

	for (size_t slot = 0; slot < SLOTS; slot++)
		if (terms[slot].count && edit_distance(word, terms[slot].word) <= 1)
			hits += terms[slot].count;
	return hits;
}

static size_t search_text(const char *word, size_t len)
{
	size_t hits = 0;

	for (const char *text = book; *text; text++)
		hits += common_prefix(word, text) == len;
	return hits;
}

static size_t answer_query(void)
{
	char word[WORD_BYTES];
	size_t len = write_word(word);

	return search_text(word, len) + search_fuzzy(word);
}

int main(void)
{
	size_t packed_bytes = 0, hits = 0;

	for (int i = 0; i < BOOKS; i++) {
		packed_bytes += add_book();
		for (int query = 0; query < QUERIES; query++)
			hits += answer_query();
	}
	printf("%d books packed into %zu bytes; %zu hits\n", BOOKS, packed_bytes, hits);
	return 0;
}
