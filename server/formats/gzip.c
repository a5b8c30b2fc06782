/* ISA-L inflates, since it is much the faster. zlib reads the header of each member, which isal_inflate cannot take in
 * pieces. */
#include "formats/gzip.h"

#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { INPUT_SIZE = 32 << 10, OUTPUT_SIZE = 128 << 10 };
enum { GZIP_WRAPPER = 16, AT_BLOCK_BOUNDARY = 128 }; /* of zlib: in windowBits, and in data_type */

/* `cat a.gz b.gz` is gzip too. */
typedef enum { IN_HEADER, IN_DATA, BETWEEN_MEMBERS } gzip_place;

struct gzip_reader {
    gzip_place place;
    const char *claim;
    uint64_t offset, member_end; /* the second is 0 until a member has ended */
    z_stream header;
    struct inflate_state data;
    char output[OUTPUT_SIZE];
};

static void *allocate(void *memory, unsigned count, unsigned size) { return arena_alloc(memory, (size_t)count * size); }

static void leave_to_arena(void *memory, void *block) {
    (void)memory;
    (void)block;
}

gzip_reader *gzip_begin(arena *memory, const char *claim) {
    gzip_reader *reader = arena_alloc(memory, sizeof *reader);
    if (!reader) return NULL;
    reader->place = IN_HEADER;
    reader->claim = claim;
    reader->offset = reader->member_end = 0;
    reader->header = (z_stream){.zalloc = allocate, .zfree = leave_to_arena, .opaque = memory};
    return inflateInit2(&reader->header, MAX_WBITS + GZIP_WRAPPER) == Z_OK ? reader : NULL;
}

static bool refuse_data(const gzip_reader *reader, problem *fault, const char *cause) {
    bool is_trailing = reader->place == IN_HEADER && reader->member_end > 0;
    uint64_t offset = is_trailing ? reader->member_end : reader->offset;
    problem_at_offset(fault, offset);
    return refuse(
        fault, PROBLEM_MALFORMED_BODY, NULL, "%s is not valid gzip at byte %" PRIu64 ": %s", reader->claim, offset,
        is_trailing ? "other bytes follow after the end of its last member, such as a line end or padding" : cause);
}

static unsigned next_length(const byte_span *input) {
    return input->length < INPUT_SIZE ? (unsigned)input->length : INPUT_SIZE;
}

static void take(gzip_reader *reader, byte_span *input, size_t length) {
    span_take(input, length);
    reader->offset += length;
}

static bool read_header(gzip_reader *reader, byte_span *input, problem *fault) {
    z_stream *stream = &reader->header;
    if (reader->place == BETWEEN_MEMBERS) {
        inflateReset(stream);
        reader->member_end = reader->offset;
    }
    reader->place = IN_HEADER;
    stream->next_in = (const Bytef *)input->bytes;
    stream->avail_in = next_length(input);
    stream->next_out = (Bytef *)reader->output;
    int status = inflate(stream, Z_BLOCK);
    take(reader, input, next_length(input) - stream->avail_in);
    if (status != Z_OK) return refuse_data(reader, fault, stream->msg ? stream->msg : "it has no header");
    if (stream->data_type & AT_BLOCK_BOUNDARY) {
        isal_inflate_init(&reader->data);
        reader->data.crc_flag = ISAL_GZIP_NO_HDR_VER;
        reader->place = IN_DATA;
    }
    return true;
}

static bool read_data(gzip_reader *reader, byte_span *input, byte_span *output, problem *fault) {
    struct inflate_state *state = &reader->data;
    state->next_in = (uint8_t *)input->bytes;
    state->avail_in = next_length(input);
    state->next_out = (uint8_t *)reader->output;
    state->avail_out = OUTPUT_SIZE;
    int status = isal_inflate(state);
    take(reader, input, next_length(input) - state->avail_in);
    if (status == ISAL_INCORRECT_CHECKSUM) return refuse_data(reader, fault, "its checksum or its length is wrong");
    if (status != ISAL_DECOMP_OK) return refuse_data(reader, fault, "it cannot be inflated");
    output->length = OUTPUT_SIZE - state->avail_out;
    if (state->block_state == ISAL_BLOCK_FINISH) reader->place = BETWEEN_MEMBERS;
    return true;
}

bool gzip_read(gzip_reader *reader, byte_span *input, byte_span *output, problem *fault) {
    *output = (byte_span){reader->output, 0};
    if (reader->place == IN_DATA) return read_data(reader, input, output, fault);
    return input->length == 0 || read_header(reader, input, fault);
}

bool gzip_has_more(const gzip_reader *reader) { return reader->place == IN_DATA && reader->data.avail_out == 0; }

bool gzip_end(const gzip_reader *reader, problem *fault) {
    return reader->place == BETWEEN_MEMBERS || refuse_data(reader, fault, "it is cut short");
}
