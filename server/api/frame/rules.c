#include "api/frame/rules.h"

#include <string.h>

#include "api/frame/fields.h"
#include "bernoulli/interval.h"

/* ---- Conditions on a field's value. Each is tested only where its field is given. ---- */

static bool is_anytime(const settings *asked) { return asked->method == BERN_ANYTIME; }
static bool is_likelihood(const settings *asked) { return asked->method == BERN_LIKELIHOOD; }
static bool is_other_method(const settings *asked) { return asked->method != BERN_WALD && !is_likelihood(asked); }
static bool is_logistic(const settings *asked) { return asked->model == MODEL_LOGISTIC; }
static bool compares_all(const settings *asked) { return asked->compare == COMPARE_ALL; }
static bool is_hierarchical(const settings *asked) { return asked->prior.hierarchical; }
static bool compares_rest(const settings *asked) { return asked->compare == COMPARE_REST; }

static const struct {
    const char *name;
    size_t field;
    bool (*holds)(const settings *asked);
} values[CONDITION_COUNT] = {
    [WHEN_ANYTIME] = {"method=anytime", FIELD_METHOD, is_anytime},
    [WHEN_LIKELIHOOD] = {"method=likelihood", FIELD_METHOD, is_likelihood},
    [WHEN_OTHER_METHOD] = {"this method", FIELD_METHOD, is_other_method},
    [WHEN_LOGISTIC] = {"model=logistic", FIELD_MODEL, is_logistic},
    [WHEN_COMPARE_ALL] = {"compare=all", FIELD_COMPARE, compares_all},
    [WHEN_COMPARE_REST] = {"compare=rest", FIELD_COMPARE, compares_rest},
    [WHEN_HIERARCHICAL] = {"prior=hierarchical", FIELD_PRIOR, is_hierarchical},
};

/* ---- The rules ---- */

#define NEEDS_INDEPENDENT_TRIALS (FIELD(TIME) | FIELD(PRIOR) | WHEN(COMPARE_REST) | WHEN(ANYTIME))
#define COUNTS (FIELD(SUCCESSES) | FIELD(TRIALS))
#define LABELS (FIELD(SUCCESS) | FIELD(FAILURE))

#define EQUAL_WEIGHTS "it needs trials of equal weight; if the column counts repeated rows, name it as frequency"
#define ONE_TRIAL_A_UNIT                                                                                               \
    "it needs independent trials, and those of a cluster are not; add reduce=any or reduce=all, to count each unit "   \
    "as one trial"
#define OR_REGRESS ", or send model=logistic, with the group and the strata as features"

static const remedy_field reductions[] = {SET_TEXT("reduce", "any"), SET_TEXT("reduce", "all"), {0}};
static const remedy_field all_pairs[] = {SET_TEXT("compare", "all"), {0}};
static const remedy_field wald[] = {SET_TEXT("method", "wald"), {0}};

#define RULE(subject_, kind_, others_, ...)                                                                            \
    { .subject = (subject_), .kind = RULE_##kind_, .others = (others_), .reason = __VA_ARGS__ }

const field_rule field_rules[] = {
    /* The ways to give a sample */
    RULE(COUNTS, EXCLUDES, FIELD(SAMPLES) | FIELD(DATA), "give the sample in one way"),
    RULE(TABLE_FIELDS | UNIT_FIELDS, ONLY_WITH, FIELD(DATA), "it is for a table, given as \"data\" or as a CSV body"),
    RULE(FIELD(OUTCOME) | LABELS | FIELD(TRIALS_COLUMN), EXCLUDES, FIELD(SAMPLES),
         "those are the outcomes already; give one of them"),
    RULE(LABELS, EXCLUDES, FIELD(TRIALS_COLUMN),
         "that makes the outcome a count; if the column says how many times each row occurred, name it as frequency",
         .settled_by = "frequency"),

    /* Regression */
    RULE(WHEN(OTHER_METHOD), EXCLUDES, WHEN(LOGISTIC),
         "it does not apply to logistic regression; use \"wald\" or \"likelihood\"", .alternatives = wald),
    RULE(FIELD(PENALTY), EXCLUDES, FIELD(CLUSTER) | FIELD(WEIGHT),
         "where a penalty matters, the errors that allow for units are far too small; leave out penalty, and merge or "
         "exclude the terms that separate"),
    RULE(WHEN(LIKELIHOOD), EXCLUDES, FIELD(CLUSTER) | FIELD(WEIGHT),
         "in a regression it takes the trials as independent and alike; leave out method, for Wald's intervals, which "
         "allow for units",
         .only_if = WHEN(LOGISTIC), .alternatives = wald),

    /* Units */
    RULE(FIELD(REDUCE) | FIELD(PASS_AT), NEEDS, FIELD(CLUSTER),
         "the column that names each row's unit, such as a user or a question, or _row where each row of counts is a "
         "unit"),
    RULE(FIELD(PASS_AT), EXCLUDES, FIELD(REDUCE),
         "it draws from each unit's trials, and reduce leaves only one; leave out one of the two"),

    /* Strata */
    RULE(WHEN(ANYTIME), EXCLUDES, FIELD(STRATA),
         "a comparison pooled over strata holds for one look only; leave out method, or follow one stratum at a time "
         "with where"),
    RULE(FIELD(PRIOR), EXCLUDES, FIELD(STRATA),
         "there is no posterior that is pooled over strata; leave out prior, or take one stratum at a time with where"),
    RULE(WHEN(COMPARE_REST), EXCLUDES, FIELD(STRATA),
         "the rest is not pooled over strata; send compare=all, or take one stratum at a time with where",
         .alternatives = all_pairs),
    RULE(FIELD(STRATA), EXCLUDES, FIELD(WEIGHT), EQUAL_WEIGHTS OR_REGRESS),
    RULE(FIELD(STRATA), EXCLUDES, FIELD(CLUSTER), ONE_TRIAL_A_UNIT OR_REGRESS, .unless = FIELD(REDUCE),
         .alternatives = reductions),

    /* Time */
    RULE(FIELD(PERIOD) | FIELD(TIME_FORMAT) | FIELD(UTC_OFFSET), NEEDS, FIELD(TIME),
         "the column of dates or timestamps", .path = "/fit"),
    RULE(FIELD(TIME), ONLY_WITH, FIELD(DATA), "it names a column of a table, given as \"data\" or as a CSV body"),
    RULE(FIELD(TIME), EXCLUDES, FIELD(STRATA),
         "a history is not pooled over strata; add their columns to group_by, or follow one at a time with where"),

    /* Independent trials */
    RULE(NEEDS_INDEPENDENT_TRIALS, EXCLUDES, FIELD(WEIGHT), EQUAL_WEIGHTS),
    RULE(NEEDS_INDEPENDENT_TRIALS, EXCLUDES, FIELD(CLUSTER), ONE_TRIAL_A_UNIT, .unless = FIELD(REDUCE),
         .alternatives = reductions),
    RULE(WHEN(ANYTIME), EXCLUDES, FIELD(CLUSTER_SIZE),
         "it needs independent trials, and those of a cluster are not; plan for units that count as one trial each, "
         "and leave out cluster_size and design_effect"),

    /* Comparisons */
    RULE(FIELD(PAIRED), ONLY_WITH, FIELD(CLUSTER),
         "the rows of group_by do not say which item they belong to; name the column of items as cluster, which pairs "
         "them",
         .only_if = FIELD(GROUP_BY)),
    RULE(FIELD(PRIOR), EXCLUDES, FIELD(PAIRED) | FIELD(PAIRS),
         "it takes the groups as independent, which pairs are not; leave it out, or fit as one sample the pairs that "
         "differ, with second_only as successes"),
    RULE(WHEN(HIERARCHICAL), ONLY_WITH, FIELD(GROUP_BY) | FIELD(GROUPS),
         "it is learnt from several groups, in a table or in \"groups\"; for one sample give its shapes, as in "
         "prior=1,1"),
    RULE(WHEN(COMPARE_REST), EXCLUDES, FIELD(PAIRED) | FIELD(PAIRS),
         "it takes the groups as independent, which pairs are not; send compare=all", .alternatives = all_pairs),
    RULE(FIELD(ALLOCATION), EXCLUDES, FIELD(PAIRED) | FIELD(PAIRS),
         "every item of a pair is in each group; leave it out", .unless = FIELD(GROUP_BY)),
    RULE(WHEN(COMPARE_ALL) | WHEN(COMPARE_REST), EXCLUDES, FIELD(BASELINE),
         "it has no one baseline; leave out compare or baseline"),
    RULE(WHEN(COMPARE_ALL), EXCLUDES, FIELD(ALTERNATIVE),
         "the order of the groups would decide which way a one-sided question is asked; leave out alternative, or name "
         "a baseline in place of compare"),

    /* Plans */
    RULE(FIELD(POWER), EXCLUDES, FIELD(HALF_WIDTH),
         "it does not apply to a precision, which aims at the expected half_width"),
    RULE(FIELD(TRIALS), EXCLUDES, FIELD(SUCCESSES),
         "it follows from successes; leave out trials, or leave out successes for the power at that size. /fit gives "
         "the bound for counts that were seen",
         .path = "/plan"),
    RULE(FIELD(P0), EXCLUDES, FIELD(P_BASELINE),
         "it is a known target for one sample, and p_baseline the rate of a group to compare with; give only one of "
         "them"),

    /* The likelihood of one sample */
    RULE(FIELD(GRID), EXCLUDES, FIELD(P), "give one of them"),
    RULE(FIELD(WEIGHT), ONLY_WITH, WHEN(LOGISTIC),
         "the likelihood of one sample needs trials of equal weight; if the column counts repeated rows, name it as "
         "frequency, or ask /fit for an interval",
         .path = "/loglik"),
    RULE(FIELD(CLUSTER), ONLY_WITH, FIELD(REDUCE) | WHEN(LOGISTIC),
         "the likelihood of one sample needs independent trials; add reduce=any or reduce=all, to count each unit as "
         "one trial, or ask /fit for an interval",
         .path = "/loglik", .alternatives = reductions),
    {0},
};

/* ---- Checking ---- */

const char *condition_name(size_t condition) {
    return condition < FIELD_COUNT ? fields[condition].name : values[condition].name;
}

static const field *field_of(size_t condition) {
    return &fields[condition < FIELD_COUNT ? condition : values[condition].field];
}

static field_set conditions_that_hold(const settings *asked) {
    field_set holding = asked->given;
    for (size_t i = FIELD_COUNT; i < CONDITION_COUNT; i++)
        if ((asked->given >> values[i].field & 1) && values[i].holds(asked)) holding |= (field_set)1 << i;
    return holding;
}

static bool is_broken(const field_rule *each, const request *req, field_set holding, field_set may_follow) {
    if (!(each->subject & holding) || (each->only_if && !(each->only_if & holding))) return false;
    if (each->unless & (holding | may_follow)) return false;
    if (each->path && strcmp(each->path, req->target->path) != 0) return false;
    return each->kind == RULE_EXCLUDES ? (each->others & holding) != 0 : !(each->others & (holding | may_follow));
}

static bool refuse_by(const field_rule *broken, request *req, field_set holding) {
    static const char *const verbs[] = {
        [RULE_EXCLUDES] = "cannot stand beside", [RULE_NEEDS] = "needs", [RULE_ONLY_WITH] = "applies only with"};
    size_t subject = first_bit(broken->subject & holding);
    size_t other = first_bit(broken->kind == RULE_EXCLUDES ? broken->others & holding : broken->others);
    size_t blamed = broken->kind == RULE_NEEDS ? other : subject;
    const char *field_name = field_of(blamed)->name;
    problem_add_alternatives(&req->fault, broken->alternatives);
    if (broken->settled_by) problem_settled_by(&req->fault, broken->settled_by);
    problem_settled_by(&req->fault, field_name);
    problem_settled_by(&req->fault, field_of(broken->kind == RULE_NEEDS ? subject : other)->name);
    return refuse(&req->fault, broken->kind == RULE_NEEDS ? PROBLEM_MISSING_FIELD : PROBLEM_INVALID_VALUE,
                  pointer_to_field(req->memory, field_name), "%s %s %s: %s", condition_name(subject),
                  verbs[broken->kind], condition_name(other), broken->reason);
}

bool rules_check_early(request *req, field_set may_follow) {
    field_set holding = conditions_that_hold(&req->settings);
    for (const field_rule *each = field_rules; each->subject; each++)
        if (is_broken(each, req, holding, may_follow)) return refuse_by(each, req, holding);
    return true;
}

bool rules_check(request *req) { return rules_check_early(req, 0); }
