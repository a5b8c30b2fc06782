# Joins lowdown's HTML for several pages into the template, with a table of contents.
# The first input is the pages, each after a line "<!-- page NAME -->"; the second is the template.

# The headings of the API reference and of the list of errors keep their bare slugs, since replies link to them:
# /docs#invalid_value.
function anchor(name, slug) {
    if (slug == "") return "page:" name
    return name == "api" || name == "errors" ? slug : name ":" slug
}

# As GitHub makes them, so that a link works both there and here.
function slug_of(html,    slug, earlier) {
    slug = tolower(html)
    gsub(/<[^>]*>|&[^;]*;|[^a-z0-9_ \200-\377-]/, "", slug)
    gsub(/ /, "-", slug)
    earlier = seen[page, slug]++
    return earlier ? slug "-" earlier : slug
}

# One level lower than in its file, since the whole manual has the only h1.
function heading(line,    level, text, id) {
    level = substr(line, 3, 1) + 0
    text = substr(line, 5, length(line) - 9)
    gsub(/<a [^>]*>|<\/a>/, "", text)
    id = anchor(page, level == 1 ? "" : slug_of(text))
    text = "<a href=\"#" id "\">" text "</a>"
    if (level <= 2) contents = contents "<li class=\"level-" level "\">" text "</li>\n"
    return "<h" (level + 1) " id=\"" id "\">" text "</h" (level + 1) ">"
}

# The attribute for a link. One to a file that the server does not hold gets none, and reads as plain text.
function link_attribute(url,    part) {
    if (url ~ /^https?:/) return " href=\"" url "\" rel=\"noreferrer\""
    if (url ~ /^(\.\.)?\/openapi\.yaml$/) return " href=\"openapi.yaml\""
    if (url !~ /^([A-Za-z0-9_-]+\.md)?(#.*)?$/) return ""
    split(url, part, "#")
    sub(/\.md$/, "", part[1])
    return " href=\"#" anchor(part[1] == "" ? page : part[1], part[2]) "\""
}

function with_links(line,    done) {
    while (match(line, /<a href="[^"]*"/)) {
        done = done substr(line, 1, RSTART + 1) link_attribute(substr(line, RSTART + 9, RLENGTH - 10))
        line = substr(line, RSTART + RLENGTH)
    }
    return done line
}

NR != FNR {
    if ($0 ~ /<!-- contents -->/) printf "%s", contents
    else if ($0 ~ /<!-- pages -->/) for (i = 1; i <= line_count; i++) print lines[i]
    else print
    next
}

/^<!-- page / { page = $3; next }
/^<h[1-5]>/ { lines[++line_count] = heading($0); next }

{
    # The Content-Security-Policy allows no style attribute. What scrolls must be within the keyboard's reach.
    sub(/^<td style="text-align: /, "<td class=\"")
    sub(/^<th style="text-align: /, "<th class=\"")
    sub(/^<pre>/, "<pre tabindex=\"0\">")
    sub(/^<table>/, "<div class=\"scroll\" tabindex=\"0\"><table>")
    sub(/^<\/table>/, "</table></div>")
    # In a table, GitHub reads \| as a bar inside code too.
    if ($0 ~ /^<t[dh]/) gsub(/\\\|/, "|")
    sub(/^<th( class="[a-z]*")?><\/th>$/, "<td></td>")
    lines[++line_count] = with_links($0)
}
