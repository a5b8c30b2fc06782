/* One request of each kind, with its right reply, for tests that send them under load or with faults. */
#ifndef TESTS_TRAFFIC_H
#define TESTS_TRAFFIC_H

#include "support/raw.h"

typedef struct {
    const char *target;
    char *bytes; /* the whole request */
    size_t length;
    reply *right;
} traffic_kind;

typedef struct {
    traffic_kind *kinds;
    size_t count;
} traffic;

/* Asks a server that is at rest, and checks each reply against a known part of it. */
traffic traffic_learn(const test_server *server);
void traffic_free(traffic *all);

/* The same status and body, byte for byte. */
bool traffic_is_right(const traffic_kind *kind, const reply *got);
bool ends_connection(const reply *got);

/* A count from the environment, by which make turns a quick test into a long one. */
unsigned long setting_or(const char *variable, unsigned long fallback);

#endif
