# Reads Autoconf option variables, and prints the option most like `wanted`,
# spelt the same way round (--disable-, --without-). Prints nothing if none is close.

function distance(a, b,    i, j, cost, best, d) {
    for (i = 0; i <= length(a); i++) d[i, 0] = i
    for (j = 0; j <= length(b); j++) d[0, j] = j
    for (i = 1; i <= length(a); i++)
        for (j = 1; j <= length(b); j++) {
            cost = substr(a, i, 1) != substr(b, j, 1)
            best = d[i - 1, j - 1] + cost
            if (d[i - 1, j] + 1 < best) best = d[i - 1, j] + 1
            if (d[i, j - 1] + 1 < best) best = d[i, j - 1] + 1
            if (i > 1 && j > 1 && substr(a, i - 1, 2) == substr(b, j, 1) substr(b, j - 1, 1) && d[i - 2, j - 2] + 1 < best)
                best = d[i - 2, j - 2] + 1
            d[i, j] = best
        }
    return d[length(a), length(b)]
}

BEGIN {
    negative = wanted ~ /^--(disable|without)/
    sub(/=.*/, "", wanted)
    sub(/^--[a-z]*-/, "", wanted)
    wanted = tolower(wanted)
    limit = int(length(wanted) / 3) + 2
}

{
    for (field = 1; field <= NF; field++) {
        name = $field
        gsub(/_/, "-", name)
        kind = name
        sub(/-.*/, "", kind)
        sub(/^[a-z]*-/, "", name)
        score = distance(wanted, name)
        if (score < limit) {
            limit = score
            nearest = "--" (negative ? (kind == "with" ? "without" : "disable") : kind) "-" name
        }
    }
}

END { if (nearest) print nearest }
