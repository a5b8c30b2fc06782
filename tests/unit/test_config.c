/* Flags, variables, and the defaults that come from control groups. */
#include "support/server.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "config.h"
#include "resources.h"

static const char *const nothing[] = {NULL};
static config given;

static const http_options *read_well(const char *const *arguments, const char *const *environment) {
    assert_true(config_read(&given, arguments, environment, stderr));
    return &given.http;
}

static void expect_refusal(const char *const *arguments, const char *const *environment, const char *part) {
    char message[512] = "";
    FILE *errors = fmemopen(message, sizeof message, "w");
    bool accepted = config_read(&given, arguments, environment, errors);
    fclose(errors);
    if (accepted || !strstr(message, part)) fail_msg("wanted a refusal with %s, and got: %s", part, message);
}

TEST(the_defaults_are_as_documented) {
    const http_options *options = read_well(nothing, nothing);
    assert_string_equal(options->host, "127.0.0.1");
    assert_int_equal(options->port, 8080);
    assert_int_equal(options->max_body, 1073741824);
    assert_int_equal(options->threads, resources_cpus(""));
    assert_int_equal(options->max_memory, resources_memory("") / 2);
    assert_in_range(options->max_connections, 1, 10000);
    assert_true(options->drain_delay == 0 && !options->access_log && !options->cors_origins);
}

TEST(a_flag_wins_over_its_variable_and_that_over_port) {
    assert_int_equal(read_well(WORDS("--port=1"), WORDS("PORT=3", "BERNOULLI_PORT=junk"))->port, 1);
    assert_int_equal(read_well(nothing, WORDS("PORT=3", "BERNOULLI_PORT=2"))->port, 2);
    assert_int_equal(read_well(nothing, WORDS("PORTS=4", "PORT=3", "BERNOULLI_PORT="))->port, 3);
    assert_int_equal(read_well(nothing, WORDS("BERNOULLI_PORT=tcp://10.0.0.1:80"))->port, 8080);
    assert_true(read_well(nothing, WORDS("BERNOULLI_ACCESS_LOG=True"))->access_log);
    assert_false(read_well(WORDS("--access-log=off"), WORDS("BERNOULLI_ACCESS_LOG=1"))->access_log);
}

TEST(commands_come_only_from_flags_and_help_always_works) {
    read_well(nothing, WORDS("BERNOULLI_VERSION=1.2", "BERNOULLI_HEALTH_CHECK=1"));
    assert_false(given.version || given.health_check);
    read_well(WORDS("--port", "x", "-h"), WORDS("BERNOULLI_THREADS=x"));
    assert_true(given.help);
}

TEST(sizes_and_times_take_units) {
    const struct {
        const char *text;
        uint64_t bytes;
    } sizes[] = {{"1", 1},
                 {"1e6", 1000000},
                 {"64k", 65536},
                 {"512Mi", 536870912},
                 {"1.5 GB", 1610612736},
                 {"2TiB", 2199023255552}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_int_equal(read_well(WORDS("--max-body", sizes[i].text), nothing)->max_body, sizes[i].bytes);
    const http_options *options =
        read_well(WORDS("--drain-delay", "250ms", "--idle-timeout", "2m"), WORDS("BERNOULLI_WORK_TIMEOUT=5s"));
    assert_true(options->drain_delay == 0.25 && options->idle_timeout == 120 && options->work_timeout == 5);
}

TEST(a_bad_value_names_its_source_and_what_would_do) {
    const char *const wrong[][3] = {
        {"--port", "65536", "from 0 to 65535"},
        {"--port", "-1", "--port is \"-1\""},
        {"--port", "80.5", "whole number"},
        {"--port", "8k", "whole number"},
        {"--port", "", "--port is"},
        {"--threads", "0", "from 1"},
        {"--max-body", "0", "from 1"},
        {"--max-body", "1X", "K, M or G"},
        {"--max-body", "1e30", "--max-body is"},
        {"--max-memory", "512", "from 65536"},
        {"--drain-delay", "nan", "seconds"},
        {"--host", "", "host name"},
        {"--cors-origin", "a.test", "https://"},
        {"--cors-origin", "https://a.test/app", "origins"},
        {"--cors-origin", "https://*.a.test", "origins"},
        {"--port", "--access-log", "--port needs a value"},
        {"--host", NULL, "--host needs a value"},
        {"--prot", "1", "no flag \"--prot\""},
        {"8080", NULL, "no flag"},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) expect_refusal(WORDS(wrong[i][0], wrong[i][1]), nothing, wrong[i][2]);
    expect_refusal(nothing, WORDS("PORT=http"), " PORT is \"http\"");
    expect_refusal(nothing, WORDS("BERNOULLI_ACCESS_LOG=maybe"),
                   "BERNOULLI_ACCESS_LOG is \"maybe\"; it takes true or false");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

/* `files` are pairs of a path and its text. */
static void expect_limits(const char *const *files, uint64_t cpus, uint64_t memory) {
    char root[] = "/tmp/bernoulli-cgroup-XXXXXX", path[256];
    assert_non_null(mkdtemp(root));
    for (; *files; files += 2) {
        snprintf(path, sizeof path, "%s/%s", root, files[0]);
        for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            mkdir(path, S_IRWXU);
        }
        FILE *file = fopen(path, "we");
        assert_non_null(file);
        fputs(files[1], file);
        fclose(file);
    }
    uint64_t found_cpus = resources_cpus(root), found_memory = resources_memory(root);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    assert_int_equal(found_cpus, cpus);
    assert_int_equal(found_memory, memory);
}

TEST(control_groups_limit_cpus_and_memory) {
    expect_limits(WORDS("proc/self/cgroup", "0::/\n", "sys/fs/cgroup/cpu.max", "50000 100000\n",
                        "sys/fs/cgroup/memory.max", "1000000\n"),
                  1, 1000000);
    expect_limits(WORDS("proc/self/cgroup", "0::/a/b\n", "sys/fs/cgroup/a/b/cpu.max", "100000 100000\n",
                        "sys/fs/cgroup/a/b/memory.max", "max\n", "sys/fs/cgroup/a/memory.max", "2000000\n"),
                  1, 2000000);
    expect_limits(WORDS("proc/self/cgroup", "4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n",
                        "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "20000\n",
                        "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n",
                        "sys/fs/cgroup/memory/memory.limit_in_bytes", "3000000\n"),
                  1, 3000000);
    expect_limits(WORDS("proc/self/cgroup", "0::/\n", "sys/fs/cgroup/cpu.max", "max 100000\n"),
                  resources_cpus("/nonexistent"), resources_memory("/nonexistent"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_as_documented),
        cmocka_unit_test(a_flag_wins_over_its_variable_and_that_over_port),
        cmocka_unit_test(commands_come_only_from_flags_and_help_always_works),
        cmocka_unit_test(sizes_and_times_take_units),
        cmocka_unit_test(a_bad_value_names_its_source_and_what_would_do),
        cmocka_unit_test(control_groups_limit_cpus_and_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
