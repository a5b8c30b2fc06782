#include "support/traffic.h"

#include <stdlib.h>
#include <string.h>

#include "support/parts.h"

#define FILES "Content-Type: " FILES_TYPE "\r\n"
#define CSV "Content-Type: text/csv\r\n"
#define GZIP "Content-Encoding: gzip\r\n"
#define ROWS "x,arm,y\n1,a,0\n2,b,0\n3,a,1\n4,b,0\n5,a,1\n6,b,1\n7,a,0\n8,b,1\n"
#define VISITS "user,arm,site,day,w,y\n1,a,p,1,2,0\n1,a,p,2,2,1\n2,b,p,1,1,1\n3,a,q,1,3,0\n4,b,q,2,1,1\n4,b,q,1,1,0\n"

#define CSV_FILES PART("a.csv", ROWS) TYPED_PART("b", "text/csv; charset=latin1", "y,day\n1,2026-03-01\n")
#define JSON_FILES PART("c.json", "{\"y\": [1, 0]}") PART("d.json", "[{\"y\": 1}, {\"y\": 0}]")
#define SOME_FILES CSV_FILES JSON_FILES LAST_BOUNDARY

typedef struct {
    const char *target, *headers, *body; /* no body means GET */
    long status;
    const char *part;
} recipe;

static traffic_kind learn(const test_server *server, const recipe *from) {
    traffic_kind kind = {.target = from->target};
    size_t length = from->body ? strlen(from->body) : 0;
    char *packed = strstr(from->headers, GZIP) ? gzip_of(from->body, 1, &length) : NULL;
    FILE *out = open_memstream(&kind.bytes, &kind.length);
    fprintf(out, "%s %s HTTP/1.1\r\nHost: test\r\n%sContent-Length: %zu\r\n\r\n", from->body ? "POST" : "GET",
            from->target, from->headers, length);
    if (from->body) fwrite(packed ? packed : from->body, 1, length, out);
    fclose(out);
    free(packed);

    FILE *connection = raw_connect(server);
    assert_true(connection && raw_write(connection, kind.bytes, kind.length));
    kind.right = raw_receive(connection);
    fclose(connection);
    if (kind.right->status != from->status || !strstr(kind.right->text, from->part))
        fail_msg("%s should give %ld with %s, and gave %.600s", from->target, from->status, from->part,
                 kind.right->text);
    return kind;
}

traffic traffic_learn(const test_server *server) {
    const char *long_sample = repeated("[", "1,0,0,0,", 50000, "null]");
    const recipe recipes[] = {
        {"/fit?successes=8&trials=10&p0=0.5&pretty", "Origin: http://localhost\r\n", NULL, 200, "\"lower\": 0.443904"},
        {"/fit", "", JSON({"samples": [1, 0, null, 1, 1], "method": "wilson"}), 200, "\"p_hat\":0.75"},
        {"/fit", "", JSON({"samples": {"0": 1, "1": 0, "5": 1, "6": 1}}), 200, "\"p_hat\":0.75"},
        {"/fit", "", long_sample, 200, "\"trials\":200000,\"successes\":50000"},
        {"/fit", GZIP, long_sample, 200, "\"trials\":200000,\"successes\":50000"},
        {"/fit?baseline=a", "", JSON({"groups": {"a": [1, 0], "b": {"successes": 1, "trials": 8}, "c": [0]}}), 200,
         "\"p_hat\":0.125"},
        {"/fit?method=wilson", "", JSON({"paired": true, "groups": {"a": [1, 0, 1], "b": [1, 1, null]}}), 200, "tango"},
        {"/fit?outcome=y&group_by=arm", CSV, ROWS, 200, "\"name\":\"b\""},
        {"/fit?outcome=y&success=won", CSV GZIP, "\"a note\",y\n\"x,\"\"y\"\"\",won\n,lost\n", 200, "\"p_hat\":0.5"},
        {"/fit?outcome=y&group_by=g", "", JSON({"data": [{"y": 1, "g": "a"}, {"g": "b", "y": 0}, {"g": "b"}]}), 200,
         "\"name\":\"b\""},
        {"/fit?outcome=y&group_by=g&charset=windows-1252", CSV, "g,y\ncaf\xe9,1\ntea,0\n", 200, "caf\xc3\xa9"},
        {"/fit?outcome=a.y", "Content-Type: application/x-ndjson\r\n", "{\"a\": {\"y\": 1}}\n{\"a\": {\"y\": 0}}\n",
         200, "\"p_hat\":0.5"},
        {"/fit?outcome=y&cluster=user&weight=w", CSV, VISITS, 200, "\"count\":4"},
        {"/fit?outcome=y&weight=w&frequency=day", CSV, VISITS, 200, "\"count\":8"},
        {"/fit?outcome=y&cluster=user&group_by=day&weight=w&pass_at=1", CSV, VISITS, 200, "\"shared_clusters\":2"},
        {"/fit?outcome=y&cluster=user&pass_at=2", CSV, VISITS, 422, "has 1 trial"},
        {"/fit?outcome=y&cluster=user&reduce=any&group_by=arm&strata=site", CSV, VISITS, 200, "mantel-haenszel"},
        {"/fit?outcome=y&time=day&group_by=arm&allocation=a:1,b:1&method=wilson", CSV, VISITS, 200, "\"start\":2"},
        {"/fit?outcome=y&time=t&period=month", CSV, "t,y\n4/3/2026,1\nNA,1\n14/3/2026 9:00,0\n", 200, "2026-03-01"},
        {"/fit?outcome=y&time=t", CSV, "t,y\n4/3/2026,1\n", 422, "{\"time_format\":\"%d/%m/%Y\"}"},
        {"/fit?outcome=y&trials_column=w&group_by=arm&strata=site,day", CSV, VISITS, 200, "\"name\":\"q / 2\""},
        {"/fit?outcome=y&group_by=_file", FILES, SOME_FILES, 200, "\"name\":\"d.json\",\"trials\":2"},
        {"/fit?outcome=y", FILES, PART("a.json", "{\"n\": 1, \"r\": [{}, {}]}") LAST_BOUNDARY, 422,
         "\"records\":\"r\""},
        {"/fit?outcome=y", FILES, PART("a.csv.gz", ROWS) LAST_BOUNDARY, 400, "not valid gzip"},
        {"/fit?records=a.b&where[_key]=p&outcome=y", "", JSON({"n": [1], "a": {"b": {"p": {"y": 1}, "q": {"y": 0}}}}),
         200, "\"trials\":1"},
        {"/fit?outcome=y", "", JSON({"suite": 1, "tests": [{"y": 1}]}), 422, "\"records\":\"tests\""},
        {"/columns", FILES, SOME_FILES, 200, "\"kind\":\"time\""},
        {"/columns", "", JSON({"data": [{"a": {"b": "x"}}, {"a": {"b": "X"}}]}), 200, "\"label\":\"X\",\"rows\":2"},
        {"/plan?p_baseline=0.1&p=0.5", "", NULL, 200, "\"curve\""},
        {"/fit?outcome=y&success=won,tied&failure=*&group_by=g,_row&where=g:a,b&na=-,?&baseline=a%20/%201", CSV,
         "g,y\na,Won\nA,lost\nA,-\n", 200, "merged_labels"},
        {"/fit?outcome=y%231&trials_column=n&cluster=g,_row", CSV, "g,y,n,y\na,0,12.000,\nb,0,7.000,\n", 200,
         "\"trials\":19"},
        {"/fit?outcome=y&trials_column=n", CSV, "g,y,n\na,1,4\nb,2,5\n,3,9\n", 422, "{\"skip\":[4]}"},
        {"/fit?outcome=y&trials_column=n", CSV, "g,k,y,n\na,p,1,4\na,q,2,7\na,a,3,11\nb,p,1,5\nb,q,4,8\nb,b,5,13\n",
         422, "{\"skip\":[4,7]}"},
        {"/fit?model=logistic&outcome=y", CSV, ROWS, 200, "\"name\":\"arm=b\""},
        {"/fit?model=logistic&outcome=y&penalty=firth", "", JSON({
             "data": {"x": [1, 2, 3, 4], "f": ["u", "v", "u", "v"], "y": [0, 0, 1, 1]},
             "predict": [{"x": 2, "f": "v"}]
         }),
         200, "\"predictions\""},
        {"/fit?model=logistic", "", JSON({"data": [[1], [2], [3], [4]], "samples": [0, 0, 1, 1]}), 422, "\"terms\""},
        {"/loglik?successes=3&trials=10&grid=0,1,101", "", NULL, 200, "\"log_likelihood\":-6.93147"},
        {"/loglik", "", JSON({"samples": [1, 0], "probabilities": [0.5, 0.5]}), 200, "\"brier\":0.25"},
        {"/loglik?model=logistic&outcome=y&coefficients=0,0,0", CSV, ROWS, 200, "\"log_likelihood\":-5.54517"},
        {"/simulate?p=0.8&trials=10&seed=1", "", NULL, 200, "\"share_at_p\":0.30198"},
        {"/simulate?p=0.5&trials=1e15&replicates=5e4&seed=1", "", NULL, 200, "\"histogram\""},
        {"/simulate?p=0.5&trials=50&replicates=2000&seed=1&include=estimates,samples", "", NULL, 200,
         "]],\"warnings\":"},
        {"/fit", "", "[1, 0, 2, 1]", 422, "/samples/2"},
        {"/fit", "", "{\"samples\": [1, 0,", 400, "malformed_body"},
        {"/fit?levle=0.9", "", "[1]", 422, "level"},
        {"/fit?outcome=z", CSV, ROWS, 422, "arm"},
        {"/fit", "Content-Encoding: br\r\n", long_sample, 415, "unsupported_encoding"},
        {"/nowhere", "", NULL, 404, "not_found"},
        {"/", "", NULL, 200, "<html"},
    };
    traffic all = {calloc(COUNT_OF(recipes), sizeof *all.kinds), COUNT_OF(recipes)};
    assert_non_null(all.kinds);
    for (size_t i = 0; i < all.count; i++) all.kinds[i] = learn(server, &recipes[i]);
    return all;
}

void traffic_free(traffic *all) {
    for (size_t i = 0; i < all->count; i++) {
        free(all->kinds[i].bytes);
        reply_free(all->kinds[i].right);
    }
    free(all->kinds);
}

bool traffic_is_right(const traffic_kind *kind, const reply *got) {
    return got->status == kind->right->status && strcmp(got->text, kind->right->text) == 0;
}

bool ends_connection(const reply *got) { return got->status == 0 || strstr(got->headers, "\nConnection: close"); }

unsigned long setting_or(const char *variable, unsigned long fallback) {
    const char *text = getenv(variable);
    return text && *text ? strtoul(text, NULL, 10) : fallback;
}
