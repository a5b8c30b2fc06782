/* bernoulli-server: reads the flags, and then serves or does the one thing that they ask. */
#include <stdlib.h>
#include <unistd.h>

#include "bernoulli/version.h"
#include "config.h"
#include "http/server.h"
#include "http/sockets.h"

enum { EXIT_USAGE = 2 };

int main(int argc, char **argv) {
    config given;
    if (argc < 1 || !config_read(&given, (const char *const *)argv + 1, (const char *const *)environ, stderr))
        return EXIT_USAGE;
    bool succeeded = true;
    if (given.help)
        config_print_help(stdout);
    else if (given.version)
        puts("bernoulli-server " BERN_VERSION);
    else if (given.health_check)
        succeeded = socket_check_health(&given.http);
    else
        succeeded = http_serve(&given.http);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
