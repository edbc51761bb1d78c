# Reads installed paths, and writes a list for each of `packages`.
# Prints the paths that this format does not ship.

function fail(cause, remedy) {
    print "ucxkit: error: " cause "\n" remedy >"/dev/stderr"
    failed = 1
}

# /usr/lib64/ucx/x is lib/ucx/x.
function short_name(path,    i) {
    for (i = 1; i <= directory_count; i++)
        if (index(path, directory[i] "/") == 1)
            return role[i] substr(path, length(directory[i]) + 1)
    return path
}

function add(package, line) {
    if (!((package, line) in listed))
        print line >(output "/" package (format == "deb" ? ".install" : ".files"))
    listed[package, line] = filled[package] = 1
}

# Whether no package of the system has that directory.
function is_our_directory(path) {
    if (own_prefix != "")
        return index(path "/", own_prefix "/") == 1
    if (path ~ /\/etc\/ucx$/)
        return 1
    return short_name(path) != path && short_name(path) !~ /^(lib\/pkgconfig|share\/man(\/man1)?)$/
}

function add_rpm_file(package, path, name) {
    # rpmbuild compresses manuals after this list is written.
    add(package, (name ~ /^etc\// ? "%config(noreplace) " : "") path (name ~ /^share\/man\// ? "*" : ""))
    while (sub(/\/[^\/]*$/, "", path))
        if (is_our_directory(path))
            add(package, "%dir " path)
}

BEGIN {
    while ((getline <rules) > 0) {
        pattern[++rule_count] = $1
        owner[rule_count] = $2
    }
    directory_count = split(directories, directory)
    for (i = 1; i <= directory_count; i++) {
        role[i] = substr(directory[i], 1, index(directory[i], "=") - 1)
        sub(/^[a-z]*=/, "", directory[i])
    }
}

{
    name = short_name($0)
    for (i = 1; i <= rule_count && name !~ pattern[i]; i++)
        ;
    if (i > rule_count || name ~ /[^-A-Za-z0-9_.+\/]/)
        fail("no package claims " $0, "Name it in its module's entry in config/modules, or add a rule to config/packaging/files.table.")
    else if (owner[i] == "-")
        print
    else if (index(" " packages " ", " " owner[i] " ") == 0)
        fail($0 " belongs to " owner[i] ", which is not being built", "Turn that package on, or its module off.")
    else if (format == "deb")
        add(owner[i], substr($0, 2))
    else
        add_rpm_file(owner[i], $0, name)
}

END {
    for (i = split(packages, wanted); i > 0; i--)
        if (!(wanted[i] in filled))
            fail("the package " wanted[i] " would be empty", "Its module was asked for and not built. Install what it needs, or turn it off.")
    exit failed
}
