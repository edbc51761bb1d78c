# Reads "INSTALL ROUND SUITE CASE COST" lines. Prints a table, and writes
# bench.json and bench.svg. A ratio is the baseline's cost over the install's,
# within one round, so above 1 is faster.

# Sets median, low and high (the quartiles) from values[1..count].
function summarise(values, count,    i, j, swap) {
    for (i = 2; i <= count; i++)
        for (j = i; j > 1 && values[j] < values[j - 1]; j--) {
            swap = values[j]; values[j] = values[j - 1]; values[j - 1] = swap
        }
    median = (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
    low = values[int((count + 3) / 4)]
    high = values[count + 1 - int((count + 3) / 4)]
}

function add_row(key) {
    if (!(key in rounds)) row[++row_count] = key
}

# Compares install i with install base.
function compute(key, i, base,    round, costs, ratios) {
    if (!((name[i], 1, key) in cost) || !((name[base], 1, key) in cost)) return
    for (round = 1; round <= rounds[key]; round++) {
        costs[round] = cost[name[i], round, key]
        ratios[round] = cost[name[base], round, key] / costs[round]
    }
    summarise(costs, rounds[key])
    typical[key, i] = median
    summarise(ratios, rounds[key])
    ratio[key, i, base] = median; lowest[key, i, base] = low; highest[key, i, base] = high
}

# Open MPI's own shared memory meets every install, as a candidate and as a baseline.
function meets(i, base) {
    return group[i] == group[base] || i == open_mpi || base == open_mpi
}

function print_table(title, base,    r, i) {
    printf "\n%s, against %s\n%-30s %10s", title, name[base], "", "its cost"
    for (i = 1; i <= count; i++)
        if (meets(i, base) && i != base) printf "  %-17s", name[i]
    for (r = 1; r <= row_count; r++) {
        if (!((row[r], base, base) in ratio)) continue
        printf "\n%-30s %10.1f", row[r], typical[row[r], base]
        for (i = 1; i <= count; i++)
            if (i != base && (row[r], i, base) in ratio)
                printf "  %.2f (%.2f-%.2f) ", ratio[row[r], i, base], lowest[row[r], i, base], highest[row[r], i, base]
    }
    print ""
}

function write_json(file,    r, i, base, written) {
    printf "{\"format\": 1, \"results\": [" >file
    for (base = 1; base <= count; base++)
        for (r = 1; r <= row_count; r++)
            for (i = 1; i <= count; i++)
                if ((row[r], i, base) in ratio)
                    printf "%s\n  {\"case\": \"%s\", \"install\": \"%s\", \"baseline\": \"%s\", \"cost\": %.2f, \"ratio\": %.3f, \"low\": %.3f, \"high\": %.3f}",
                        (written++ ? "," : ""), row[r], name[i], name[base], typical[row[r], i],
                        ratio[row[r], i, base], lowest[row[r], i, base], highest[row[r], i, base] >file
    print "\n]}" >file
}

function write_svg(file, key,    kinds, k, i, y, body, scale, widest) {
    for (i = 1; i <= count; i++)
        if (i != open_mpi && highest[key, i, baseline[group[i]]] > widest) widest = highest[key, i, baseline[group[i]]]
    scale = 420 / widest
    y = 30
    split("single multi", kinds)
    for (k = 1; k <= 2; k++) {
        if (!(kinds[k] in baseline)) continue
        body = body sprintf("<text x=\"12\" y=\"%d\" fill=\"#555\">%s-threaded builds</text>\n", y += 26, kinds[k])
        for (i = 1; i <= count; i++) {
            if (group[i] != kinds[k]) continue
            y += 24
            body = body sprintf("<text x=\"150\" y=\"%d\" text-anchor=\"end\">%s</text>", y, name[i])
            body = body sprintf("<rect x=\"160\" y=\"%d\" width=\"%.1f\" height=\"17\" fill=\"%s\"/>", y - 13, ratio[key, i, baseline[group[i]]] * scale,
                name[i] ~ /^ucxkit/ ? "#1f6feb" : "#9aa4af")
            body = body sprintf("<path d=\"M%.1f %dH%.1f\" stroke=\"#111\"/>", 160 + lowest[key, i, baseline[group[i]]] * scale, y - 4, 160 + highest[key, i, baseline[group[i]]] * scale)
            body = body sprintf("<text x=\"%.1f\" y=\"%d\">%.2f</text>\n", 168 + highest[key, i, baseline[group[i]]] * scale, y, ratio[key, i, baseline[group[i]]])
        }
    }
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"640\" height=\"%d\" font-family=\"sans-serif\" font-size=\"13\">\n", y + 18 >file
    print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>" >file
    printf "<text x=\"12\" y=\"24\" font-weight=\"bold\">Speed against the first of each group (%s)</text>\n", key >file
    print body "</svg>" >file
}

BEGIN {
    count = split(installs, name)
    split(groups, group)
    for (i = count; i > 0; i--) baseline[group[i]] = i
}

NF != 5 || !($5 + 0 > 0) {
    print "ucxkit: error: not a measurement: " $0 >"/dev/stderr"
    exit failed = 1
}

{
    if ($1 == "openmpi-shm" && !open_mpi) {
        name[baseline["none"] = open_mpi = ++count] = $1
        group[open_mpi] = "none"
    }
    if ($3 ~ /^(loop|sizes|instructions|mpi_sizes)$/) {
        add_row($3 " mean")
        logs[$1, rounds[$3 " mean"] = $2, $3 " mean"] += log($5)
        cost[$1, $2, $3 " mean"] = exp(logs[$1, $2, $3 " mean"] / ++cases[$1, $2, $3])
    }
    add_row($3 " " $4)
    cost[$1, rounds[$3 " " $4] = $2, $3 " " $4] = $5
}

END {
    if (failed) exit 1
    for (r = 1; r <= row_count; r++)
        for (i = 1; i <= count; i++)
            for (kind in baseline)
                if (meets(i, baseline[kind])) compute(row[r], i, baseline[kind])
    print "Speed as a ratio: the median of the rounds, and the quartiles. Costs are nanoseconds or instructions an operation;"
    print "those of hpcc's rates are picoseconds a byte or operation."
    if ("single" in baseline) print_table("single-threaded builds", baseline["single"])
    if ("multi" in baseline) print_table("multi-threaded builds", baseline["multi"])
    if (open_mpi) print_table("All builds", open_mpi)
    write_json(output "/bench.json")
    write_svg(output "/bench.svg", ("loop mean" in rounds) ? "loop mean" : row[1])
}
