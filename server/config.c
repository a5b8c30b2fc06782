#include "config.h"

#include <ctype.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "base/number.h"
#include "base/sizes.h"
#include "http/cors.h"
#include "http/server.h"
#include "resources.h"

enum { MOST_THREADS = 1024, USUAL_CONNECTIONS = 10000 };

typedef enum { COMMAND, SWITCH, HOST, ORIGINS, COUNT, BYTES, SECONDS } flag_kind;

typedef struct {
    const char *name;
    flag_kind kind;
    size_t offset;
    double least, most;
    const char *fallback; /* NULL where the help says what it is */
    const char *help;
} flag;

#define AT(member) offsetof(config, member)
static const flag flags[] = {
    {"host", HOST, AT(http.host), 0, 0, "127.0.0.1", "address to listen on; 0.0.0.0 or :: for all"},
    {"port", COUNT, AT(http.port), 0, 65535, "8080", "0 picks a free one; PORT is read too"},
    {"threads", COUNT, AT(http.threads), 1, MOST_THREADS, NULL, "I/O threads, and as many workers (the usable CPUs)"},
    {"max-body", BYTES, AT(http.max_body), 1, 0x1p53, "1G", "of one request, after decompression"},
    {"max-memory", BYTES, AT(http.max_memory), 64 << 10, 0x1p53, NULL,
     "of all requests in flight (half of what is usable)"},
    {"max-connections", COUNT, AT(http.max_connections), 1, 1e7, NULL, "open at once (10000, or what fits)"},
    {"max-queue", COUNT, AT(http.max_queue), 0, 1e7, "256", "costly requests that may wait for a worker"},
    {"cors-origin", ORIGINS, AT(http.cors_origins), 0, 0, NULL, "pages that may call, or * (those on localhost)"},
    {"header-timeout", SECONDS, AT(http.header_timeout), 0.1, 86400, "10", "for the headers of a request"},
    {"stall-timeout", SECONDS, AT(http.stall_timeout), 0.1, 86400, "20", "for a body or a reply that does not move"},
    {"min-rate", BYTES, AT(http.min_rate), 1, 0x1p53, "256", "a second; a slower transfer counts as stalled"},
    {"idle-timeout", SECONDS, AT(http.idle_timeout), 0.1, 86400, "75", "between the requests of a connection"},
    {"work-timeout", SECONDS, AT(http.work_timeout), 0.1, 86400, "60", "for the computation of one request"},
    {"drain-delay", SECONDS, AT(http.drain_delay), 0, 86400, "0", "after SIGTERM, in which only /healthz fails"},
    {"shutdown-timeout", SECONDS, AT(http.shutdown_timeout), 0, 86400, "20",
     "after that, for accepted requests to finish"},
    {"access-log", SWITCH, AT(http.access_log), 0, 0, NULL, "one JSON line a request, on standard output"},
    {"health-check", COMMAND, AT(health_check), 0, 0, NULL, "ask the running server; exit with 0 if it is healthy"},
    {"version", COMMAND, AT(version), 0, 0, NULL, "print the version"},
    {"help", COMMAND, AT(help), 0, 0, NULL, "print this"},
};
enum { FLAG_COUNT = COUNT_OF(flags) };

/* ---- Values ---- */

typedef struct {
    const char *suffix;
    double factor;
} unit;

static const unit no_units[] = {{"", 1}, {0}};
static const unit time_units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"h", 3600}, {0}};
#define SIZE_UNITS(letter, factor)                                                                                     \
    {letter, factor}, {letter "B", factor}, {letter "i", factor}, { letter "iB", factor }
static const unit size_units[] = {{"", 1},
                                  {"B", 1},
                                  SIZE_UNITS("K", 0x1p10),
                                  SIZE_UNITS("M", 0x1p20),
                                  SIZE_UNITS("G", 0x1p30),
                                  SIZE_UNITS("T", 0x1p40),
                                  {0}};

/* NaN unless the text is a number and one of the units. */
static double read_quantity(const char *text, const unit *units) {
    size_t length = strlen(text);
    while (length > 0 && isalpha((unsigned char)text[length - 1])) length--;
    while (units->suffix && strcasecmp(text + length, units->suffix) != 0) units++;
    while (length > 0 && text[length - 1] == ' ') length--;
    double value;
    return units->suffix && number_read(text, length, &value) ? value * units->factor : NAN;
}

static bool read_switch(const char *text, bool *value) {
    static const struct {
        const char *off, *on;
    } words[] = {{"0", "1"}, {"false", "true"}, {"no", "yes"}, {"off", "on"}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *value = strcasecmp(text, words[i].on) == 0;
        if (*value || strcasecmp(text, words[i].off) == 0) return true;
    }
    return false;
}

static bool read_value(const flag *option, const char *text, config *out) {
    void *member = (char *)out + option->offset;
    if (option->kind == COMMAND || option->kind == SWITCH) return read_switch(text, member);
    if (option->kind == HOST || option->kind == ORIGINS) {
        *(const char **)member = text;
        return option->kind == HOST ? *text && strlen(text) < sizeof out->bare_host : cors_list_is_valid(text);
    }
    static const unit *const units[] = {[COUNT] = no_units, [BYTES] = size_units, [SECONDS] = time_units};
    double value = read_quantity(text, units[option->kind]);
    if (!(value >= option->least && value <= option->most)) return false;
    if (option->kind == SECONDS)
        *(double *)member = value;
    else
        *(uint64_t *)member = (uint64_t)value;
    return option->kind != COUNT || value == floor(value);
}

static const struct {
    const char *placeholder, *expected;
} kinds[] = {
    [COMMAND] = {"", "true or false"},
    [SWITCH] = {"", "true or false"},
    [HOST] = {"HOST", "an address or a host name"},
    [ORIGINS] = {"LIST", "*, or origins such as https://app.example.com with commas between them"},
    [COUNT] = {"N", "a whole number"},
    [BYTES] = {"BYTES", "a size in bytes, or with K, M or G as in 512M,"},
    [SECONDS] = {"SECONDS", "a number of seconds"},
};

/* ---- Where values come from ---- */

typedef struct {
    const char *text;
    char source[48]; /* the flag or variable, for messages */
} given;

static bool apply(const flag *option, const given *value, config *out, FILE *errors) {
    const char *text = value->text ? value->text : option->fallback;
    if (!text || read_value(option, text, out)) return true;
    fprintf(errors, "bernoulli-server: %s is \"%s\"; it takes %s", value->source, text, kinds[option->kind].expected);
    if (option->most > 0) fprintf(errors, " from %.16g", option->least);
    if (option->most > 0 && option->kind != BYTES) fprintf(errors, " to %.16g", option->most);
    fputc('\n', errors);
    return false;
}

/* An empty variable counts as unset. Kubernetes sets BERNOULLI_PORT to tcp://ADDRESS beside a Service of that name. */
static void look_up(const char *const *environment, const char *name, given *value) {
    size_t length = strlen(name);
    for (; *environment && !value->text; environment++) {
        if (strncmp(*environment, name, length) != 0 || (*environment)[length] != '=') continue;
        const char *text = *environment + length + 1;
        if (*text == '\0' || strncmp(text, "tcp://", strlen("tcp://")) == 0) continue;
        value->text = text;
        snprintf(value->source, sizeof value->source, "%s", name);
    }
}

static void read_variable(const flag *option, const char *const *environment, given *value) {
    char name[sizeof value->source];
    snprintf(name, sizeof name, "BERNOULLI_%s", option->name);
    for (char *at = name; *at; at++) *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
    look_up(environment, name, value);
    if (option->offset == AT(http.port)) look_up(environment, "PORT", value);
}

static const flag *find_flag(const char *argument) {
    if (strcmp(argument, "-h") == 0) argument = "--help";
    if (strncmp(argument, "--", 2) != 0) return NULL;
    size_t length = strcspn(argument + 2, "=");
    for (const flag *option = flags; option < flags + FLAG_COUNT; option++)
        if (strlen(option->name) == length && strncmp(argument + 2, option->name, length) == 0) return option;
    return NULL;
}

static bool read_arguments(const char *const *arguments, given *values, FILE *errors) {
    for (; *arguments; arguments++) {
        const flag *option = find_flag(*arguments);
        if (!option) {
            fprintf(errors, "bernoulli-server: there is no flag \"%s\"; --help lists them\n", *arguments);
            return false;
        }
        given *value = &values[option - flags];
        const char *equals = strchr(*arguments, '=');
        snprintf(value->source, sizeof value->source, "--%s", option->name);
        if (equals)
            value->text = equals + 1;
        else if (option->kind == COMMAND || option->kind == SWITCH)
            value->text = "true";
        else
            value->text = *++arguments;
        if (!value->text || strncmp(value->text, "--", 2) == 0) {
            fprintf(errors, "bernoulli-server: %s needs a value\n", value->source);
            return false;
        }
    }
    return true;
}

/* Of the memory, half is for requests, and at most a quarter for connections. */
static void fit_to_machine(http_options *options) {
    uint64_t memory = resources_memory(""), descriptors = resources_descriptors();
    if (options->threads == 0) options->threads = (uint64_t)fmin((double)resources_cpus(""), MOST_THREADS);
    if (options->max_memory == 0) options->max_memory = memory / 2;
    if (options->max_connections > 0) return;
    double by_descriptors =
        fmax((double)descriptors - (double)http_spare_descriptors(options->threads), (double)descriptors / 2);
    options->max_connections =
        (uint64_t)fmin(USUAL_CONNECTIONS, fmin(by_descriptors, (double)memory / 4 / HTTP_CONNECTION_BYTES));
}

bool config_read(config *out, const char *const *arguments, const char *const *environment, FILE *errors) {
    given values[FLAG_COUNT] = {0};
    *out = (config){0};
    if (!read_arguments(arguments, values, errors)) return false;
    /* Last to first, so that --help works whatever else is wrong. */
    for (size_t i = FLAG_COUNT; i-- > 0;) {
        if (flags[i].kind != COMMAND) read_variable(&flags[i], environment, &values[i]);
        if (!apply(&flags[i], &values[i], out, errors)) return false;
        if (out->help || out->version) return true;
    }
    if (sscanf(out->http.host, "[%255[^]]]", out->bare_host) == 1) out->http.host = out->bare_host;
    fit_to_machine(&out->http);
    return true;
}

void config_print_help(FILE *out) {
    fputs("Usage: bernoulli-server [FLAG]...\n"
          "Estimates a probability from yes/no outcomes, over HTTP. The manual is served at /docs.\n\n",
          out);
    for (const flag *option = flags; option < flags + FLAG_COUNT; option++) {
        fprintf(out, "  --%s %-*s %s", option->name, 24 - (int)strlen(option->name), kinds[option->kind].placeholder,
                option->help);
        if (option->fallback) fprintf(out, " (%s)", option->fallback);
        fputc('\n', out);
    }
    fputs("\nDefaults are in brackets. Each setting is also a variable: --max-body is BERNOULLI_MAX_BODY.\n"
          "BYTES may end in K, M, G or T, which are powers of 1024.\n",
          out);
}
