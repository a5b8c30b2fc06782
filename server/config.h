/* The flags of the program, and the variables that stand in for them. */
#ifndef CONFIG_H
#define CONFIG_H

#include <stdio.h>

#include "http/options.h"

typedef struct {
    http_options http;
    bool help, version, health_check;
    char bare_host[256]; /* for a host that was given in brackets */
} config;

/* A flag wins over its BERNOULLI_ variable, and that over PORT. False after saying on `errors` what is wrong. */
bool config_read(config *out, const char *const *arguments, const char *const *environment, FILE *errors);
void config_print_help(FILE *out);

#endif
