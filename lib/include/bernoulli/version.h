/* The release of libbernoulli, and of the server. Until 1.0, each minor release has a binary interface of its own. */
#ifndef BERNOULLI_VERSION_H
#define BERNOULLI_VERSION_H

#ifdef __cplusplus
extern "C" {
#endif

#define BERN_VERSION "0.3.0"
#define BERN_VERSION_NUMBER 300 /* 10000 major + 100 minor + patch, for #if */

/* The vector instructions that regressions use on this CPU: "avx512", "avx2" or "baseline". */
const char *bern_kernel_name(void);

#ifdef __cplusplus
}
#endif

#endif
