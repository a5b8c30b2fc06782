#include "http/gzip.h"

#include <inttypes.h>
#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

enum { OUTPUT_SIZE = 64 << 10, GZIP_WRAPPER = 16 };

struct gzip_reader {
    z_stream stream;
    uint64_t offset;
    bool between_members; /* `cat a.gz b.gz` is gzip too */
    char output[OUTPUT_SIZE];
};

static void *allocate(void *memory, unsigned count, unsigned size) { return arena_alloc(memory, (size_t)count * size); }
static void leave_to_arena(void *memory, void *block) { (void)memory, (void)block; }

gzip_reader *gzip_begin(arena *memory) {
    gzip_reader *reader = arena_alloc(memory, sizeof *reader);
    if (!reader) return NULL;
    reader->stream = (z_stream){.zalloc = allocate, .zfree = leave_to_arena, .opaque = memory};
    reader->offset = 0;
    reader->between_members = false;
    return inflateInit2(&reader->stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK ? reader : NULL;
}

static bool refuse_data(const gzip_reader *reader, problem *fault, const char *cause) {
    fault->position_unit = "offset";
    fault->position = reader->offset;
    return refuse(fault, PROBLEM_MALFORMED_BODY, NULL,
                  "Content-Encoding is gzip, but the body is not valid gzip at byte %" PRIu64 ": %s", reader->offset,
                  cause);
}

bool gzip_read(gzip_reader *reader, byte_span *input, byte_span *output, problem *fault) {
    z_stream *stream = &reader->stream;
    if (reader->between_members) inflateReset(stream);
    stream->next_in = (const Bytef *)input->bytes;
    stream->avail_in = input->length < UINT_MAX ? (unsigned)input->length : UINT_MAX;
    stream->next_out = (Bytef *)reader->output;
    stream->avail_out = OUTPUT_SIZE;
    int status = inflate(stream, Z_NO_FLUSH);

    size_t taken = (size_t)((const char *)stream->next_in - input->bytes);
    *input = (byte_span){input->bytes + taken, input->length - taken};
    *output = (byte_span){reader->output, OUTPUT_SIZE - stream->avail_out};
    reader->offset += taken;
    reader->between_members = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR) return true;
    return status != Z_MEM_ERROR && refuse_data(reader, fault, stream->msg ? stream->msg : "it cannot be inflated");
}

bool gzip_has_more(const gzip_reader *reader) { return !reader->between_members && reader->stream.avail_out == 0; }

bool gzip_end(const gzip_reader *reader, problem *fault) {
    return reader->between_members || refuse_data(reader, fault, "it is cut short");
}
