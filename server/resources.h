/* What this process may use, which in a container is less than the machine has. */
#ifndef RESOURCES_H
#define RESOURCES_H

#include <stdint.h>

/* `root` is "" but in tests: /proc and /sys are looked for under it. */
uint64_t resources_cpus(const char *root);
uint64_t resources_memory(const char *root);
/* Raises the limit on open descriptors as far as it may, and gives it. */
uint64_t resources_descriptors(void);

#endif
