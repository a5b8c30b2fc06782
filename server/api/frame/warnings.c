#include "api/frame/warnings.h"

/* With groups, each of these is repeated thousands of times, so they are brief. */
const warning_type warning_types[WARNING_CODE_COUNT] = {
    [WARNING_MISSING_VALUES] =
        {"missing_values", "Missing values were left out. Check that being missing does not depend on the outcome."},
    [WARNING_BOUNDARY] = {"boundary", "All outcomes are alike, so there is no standard error or Wald interval. Quote "
                                      "`interval`, by any method but wald."},
    [WARNING_WALD_UNRELIABLE] =
        {"wald_unreliable",
         "The Wald interval covers less than its level at these counts. Quote `interval`, by any method but wald."},
    [WARNING_NOT_INDEPENDENT] =
        {"not_independent",
         "The outcomes streak or alternate more than independent trials would, so the intervals may be wrong. Look for "
         "repeated or clustered trials. Sorted input does this too, and is harmless."},
    [WARNING_DRIFT] = {"drift", "The rate changes along the sample, so one p may not describe it. Fit the periods "
                                "apart, as groups. Sorted input does this too, and is harmless."},
    [WARNING_SMALL_EXPECTED_COUNTS] = {"small_expected_counts",
                                       "Some expected counts are too small for the chi-squared test of homogeneity. "
                                       "Rely on `p_value_exact` in the comparisons with a baseline."},
    [WARNING_EXACT_TEST_SKIPPED] = {"exact_test_skipped",
                                    "The counts are too large for Fisher's exact sum, so `p_value_exact` is null. Use "
                                    "`p_value`, which is accurate at such counts."},
    [WARNING_COLLINEAR] =
        {"collinear", "A term is a combination of earlier ones, so its estimate is null. Leave it out of `features`."},
};

void warn(warnings *list, warning_code code) { list->raised |= 1U << code; }

void warn_about(warnings *list, warning_code code, const char *subject) {
    warn(list, code);
    list->subjects[code] = subject;
}

void warnings_write(const warnings *list, writer *out) {
    write_array(out, "warnings");
    for (unsigned rest = list->raised; rest; rest &= rest - 1) {
        int code = __builtin_ctz(rest);
        const char *message = warning_types[code].message, *subject = list->subjects[code];
        const char *with_subject = subject ? arena_format(out->memory, "%s: %s", subject, message) : NULL;
        write_object(out, NULL);
        write_text(out, "code", warning_types[code].code);
        write_text(out, "message", with_subject ? with_subject : message);
        write_object_end(out);
    }
    write_array_end(out);
}
