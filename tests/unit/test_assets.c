/* The files that are embedded in the binary. */
#include "support/check.h"
#include "web/assets.h"

#include <string.h>

TEST(a_path_finds_its_whole_file) {
    static const struct {
        const char *path, *content_type, *holds;
    } cases[] = {
        {"/", "text/html; charset=utf-8", "</html>"},
        {"/docs", "text/html; charset=utf-8", "</html>"},
        {"/docs/", "text/html; charset=utf-8", "\"../assets/styles/manual.css\""},
        {"/assets/chart.min.js", "text/javascript; charset=utf-8", "Chart"},
        {"/assets/styles/base.css", "text/css; charset=utf-8", ":root"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const web_asset *asset = web_asset_find(cases[i].path);
        assert_non_null(asset);
        assert_string_equal(asset->content_type, cases[i].content_type);
        assert_int_equal(asset->length, strlen(asset->bytes));
        assert_non_null(strstr(asset->bytes, cases[i].holds));
    }
}

TEST(other_paths_find_nothing) {
    static const char *const paths[] = {"", "/fit", "/docs/api", "/assets/", "/assets/../docs"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) assert_null(web_asset_find(paths[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_finds_its_whole_file),
        cmocka_unit_test(other_paths_find_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
