# Reads the output of --help and then the template of the man page, and prints the page with the flags filled in.
function roff(text) {
    gsub(/-/, "\\-", text)
    return text
}

NR == FNR {
    if ($1 !~ /^--/) next
    flags = flags ".TP\n\\fB" roff($1) "\\fR"
    $1 = ""
    if ($2 ~ /^[A-Z]+$/) {
        flags = flags " \\fI" $2 "\\fR"
        $2 = ""
    }
    sub(/^ +/, "")
    flags = flags "\n\\&" roff($0) "\n"
    next
}

$0 == "@FLAGS@" {
    if (flags == "") exit 1
    printf "%s", flags
    next
}

{
    sub(/@VERSION@/, version)
    print
}
