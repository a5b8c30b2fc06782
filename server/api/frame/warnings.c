#include "api/frame/warnings.h"

/* With groups, each of these is repeated thousands of times, so they are brief. */
const warning_type warning_types[WARNING_CODE_COUNT] = {
    [WARNING_MISSING_VALUES] =
        {"missing_values", "Missing values were left out. Check that being missing does not depend on the outcome."},
    [WARNING_BOUNDARY] = {"boundary", "All outcomes are alike, so there is no standard error or Wald interval. Report "
                                      "`interval`, which the default method gives here too."},
    [WARNING_WALD_UNRELIABLE] = {"wald_unreliable", "At these counts the Wald interval covers less than its level. "
                                                    "Report `interval` from the default method instead."},
    [WARNING_NOT_INDEPENDENT] = {"not_independent",
                                 "The outcomes streak or alternate more than independent trials would, so the "
                                 "intervals may be wrong. If a user, question or batch has several trials, name its "
                                 "column as `cluster`. Sorted input does this too, and is harmless."},
    [WARNING_DRIFT] = {"drift", "The rate changes along the sample, so one p may not describe it. Name a column of "
                                "dates as `time` to see when. Sorted input does this too, and is harmless."},
    [WARNING_UNMATCHED_STRATA] =
        {"unmatched_strata",
         "These lie in strata that lack the other group, so the comparison leaves them out. Name coarser strata."},
    [WARNING_COLLINEAR] =
        {"collinear", "A term is a combination of earlier ones, so its estimate is null. Leave it out of `features`."},
    [WARNING_EMPTY_GROUP] = {"empty_group",
                             "There are no trials, so there is no estimate, and the group is in no comparison."},
    [WARNING_SAMPLE_RATIO] = {"sample_ratio", "The groups' sizes do not fit `allocation`. Assignment or logging may be "
                                              "broken, which biases every comparison."},
    [WARNING_LABEL_NOT_FOUND] = {"label_not_found", "Check the spelling, unless that label really never occurred."},
    [WARNING_OVERDISPERSED] = {"overdispersed",
                               "The rows' counts vary more than one probability allows, so the intervals are too "
                               "narrow. If the rate may have changed, name a column of dates as `time`. Otherwise name "
                               "the unit of each row as `cluster`, or send `cluster=_row`."},
    [WARNING_REVERSAL] = {"reversal", "The difference within strata has the opposite sign to the crude one, as in "
                                      "Simpson's paradox. Report the pooled comparison."},
    [WARNING_FEW_EVENTS] =
        {"few_events",
         "There are few events for this many terms, so Wald's intervals and p-values "
         "are rough. Use `method=likelihood`, or `penalty=firth`; beside `cluster` or `weight`, use fewer terms."},
    [WARNING_FEW_CLUSTERS] = {"few_clusters",
                              "An interval rests on under 4 degrees of freedom, so it holds but is very wide. More "
                              "units help, and more trials in each do not. If each unit holds both groups, and only "
                              "these units matter, name them as `strata` in place of `cluster`."},
    [WARNING_PARTLY_PAIRED] = {"partly_paired",
                               "Part of the difference may come from which units each group has. Check that no run "
                               "ended early, or send only the units that both have."},
    [WARNING_UNDERDISPERSED] =
        {"underdispersed",
         "The units vary far less than independent trials would, so the rows may not be trials, as where a view and "
         "its click each have one. Count each unit once with `reduce`, or keep one kind of row with `where`."},
    [WARNING_MERGED_LABELS] = {"merged_labels", "These differ only in letter case or Unicode form, and were taken as "
                                                "one. Send `case=exact` if the case tells them apart."},
    [WARNING_SEARCH_CUT] = {"search_cut",
                            "The penalised likelihood may have several local maxima, and there are too many different "
                            "rows to search for them, so a bound may be too close. Round the features, or use fewer."},
    [WARNING_CHANGED] = {"changed", "The rate changed, so `p_hat` mixes several rates. `segments` has each."},
};

void warn(warnings *list, warning_code code) { list->raised |= 1U << code; }

void warn_about(warnings *list, warning_code code, const char *subject) {
    warn(list, code);
    list->subjects[code] = subject;
}

void warnings_write(const warnings *list, writer *out) {
    write_array(out, "warnings");
    for (warning_code code = 0; code < WARNING_CODE_COUNT; code++) {
        if (!is_raised(list, code)) continue;
        const char *message = warning_types[code].message, *subject = list->subjects[code];
        const char *with_subject = subject ? arena_format(out->memory, "%s: %s", subject, message) : NULL;
        write_object(out, NULL);
        write_text(out, "code", warning_types[code].code);
        write_text(out, "message", with_subject ? with_subject : message);
        write_object_end(out);
    }
    write_array_end(out);
}
