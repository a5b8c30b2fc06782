/* What the library needs of integers beyond C11: exact products of counts, and fast counts of bits. */
#ifndef BERNOULLI_NUMERIC_INTEGERS_H
#define BERNOULLI_NUMERIC_INTEGERS_H

__extension__ typedef __int128 bern_wide;

/* Gives a function a second copy, for the CPUs that count bits in one instruction. ThreadSanitizer does without: the
 * choice between the copies is made before its own start-up, and would crash. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define BERN_WITH_POPCOUNT __attribute__((target_clones("popcnt", "default")))
#else
#define BERN_WITH_POPCOUNT
#endif

#endif
