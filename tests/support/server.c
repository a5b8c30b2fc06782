#include "support/server.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 512, POLL_MICROSECONDS = 1000, MOST_POLLS = 60000 };

test_server shared_server;

typedef struct {
    const char *items[MOST_WORDS];
    size_t count;
} word_list;

static void add_words(word_list *list, const char *const *words) {
    for (; words && *words; words++) {
        assert_true(list->count + 1 < MOST_WORDS);
        list->items[list->count++] = *words;
    }
}

static bool is_server_setting(const char *variable) {
    return strncmp(variable, "BERNOULLI_", strlen("BERNOULLI_")) == 0 ||
           strncmp(variable, "PORT=", strlen("PORT=")) == 0;
}

test_server server_spawn(server_options options) {
    if (!getenv("TEST_SERVER")) fail_msg("%s", "TEST_SERVER is not set: run this test through make");
    /* The shell splits the command, which may begin with an emulator. */
    word_list command = {0}, environment = {0};
    add_words(&command, WORDS("sh", "-c", "exec $TEST_SERVER \"$@\"", "sh"));
    if (!options.own_port) add_words(&command, WORDS("--port", "0"));
    add_words(&command, options.flags);
    for (char **variable = environ; *variable; variable++)
        if (!is_server_setting(*variable)) add_words(&environment, WORDS(*variable));
    add_words(&environment, options.environment);

    /* A file never fills up and blocks the server, as a pipe would. */
    test_server server = {.output_file = memfd_create("server-output", MFD_CLOEXEC)};
    assert_int_equal(fcntl(server.output_file, F_SETFL, O_APPEND), 0);
    server.pid = fork();
    assert_true(server.pid >= 0);
    if (server.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(options.standard_output ? options.standard_output : server.output_file, STDOUT_FILENO);
        dup2(server.output_file, STDERR_FILENO);
        execve("/bin/sh", (char *const *)command.items, (char *const *)environment.items);
        _exit(127);
    }
    return server;
}

const char *server_output(const test_server *server) {
    static char *text;
    struct stat file;
    assert_int_equal(fstat(server->output_file, &file), 0);
    free(text);
    text = calloc((size_t)file.st_size + 1, 1);
    assert_true(text && pread(server->output_file, text, (size_t)file.st_size, 0) == file.st_size);
    return text;
}

static bool has_ended(const test_server *server) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)server->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static bool read_address(test_server *server) {
    const char *line = strstr(server_output(server), "listening on http://");
    if (!line || !strchr(line, '\n') || sscanf(line, "listening on %127s", server->url) != 1) return false;
    server->port = (int)strtol(strrchr(server->url, ':') + 1, NULL, 10);
    return true;
}

test_server server_start(server_options options) {
    test_server server = server_spawn(options);
    for (int polls = 0; !read_address(&server); polls++) {
        if (has_ended(&server) || polls == MOST_POLLS) {
            kill(server.pid, SIGKILL);
            server_wait(&server);
            fputs(server_output(&server), stderr);
            fail_msg("%s", "the server did not start");
        }
        usleep(POLL_MICROSECONDS);
    }
    return server;
}

int server_wait(test_server *server) {
    assert_true(server->pid > 0);
    for (int polls = 0; !has_ended(server); polls++) {
        if (polls == MOST_POLLS) kill(server->pid, SIGKILL);
        usleep(POLL_MICROSECONDS);
    }
    int status = 0;
    assert_int_equal(waitpid(server->pid, &status, 0), server->pid);
    server->pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void server_stop(test_server *server) {
    assert_true(server->pid > 0); /* 0 would signal the whole process group */
    kill(server->pid, SIGTERM);
    int status = server_wait(server);
    if (status == 0) return;
    fputs(server_output(server), stderr);
    fail_msg("the server ended with status %d", status);
}

size_t server_peak_bytes(const test_server *server) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", server->pid);
    FILE *status = fopen(path, "re");
    assert_non_null(status);
    size_t kibibytes = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0) kibibytes = strtoul(line + strlen("VmHWM:"), NULL, 10);
    fclose(status);
    assert_true(kibibytes > 0);
    return kibibytes << 10;
}

int stop_shared_server(int failures) {
    server_stop(&shared_server);
    return failures;
}
