#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

options_of() {
    "$kit/scripts/configure/read-profile" "$1" | grep -v '^file '
}

@test "a site's profile of format 1 reads as it always has" {
    same "$(options_of "$kit/test/formats/site-1.conf" | tail -n 5 | paste -sd,)" \
        'name site,enable_stats yes,with_cuda /opt/CUDA,with_knem no,CFLAGS -DSITE=1 -g1'
    contains "$(options_of "$kit/test/formats/site-1.conf")" 'enable_mt yes' 'enable_assertions no'
}

@test "a profile reads the same however it was saved" {
    clean=$kit/test/formats/site-1.conf
    sed 's/$/\r/' "$clean" >crlf
    tr '\n' '\r' <"$clean" >cr
    sed '1s/^/\xef\xbb\xbf/' "$clean" >bom
    iconv -t UTF-16 "$clean" >utf16
    sed 's/^/ \t/; s/$/  \n/; s/ *= */ = /' "$clean" >spaces
    sed 's/^--[a-z-]*/\U&/; s/^extends.*/\U&/; s/^CFLAGS/cflags/' "$clean" >cases
    printf '%s' "$(<"$clean")" >unfinished
    for variant in crlf cr bom utf16 spaces cases unfinished; do
        same_output options_of "./$variant" "$clean"
    done
}

@test "a profile may extend a file beside it" {
    mkdir site
    printf 'extends = release\n--enable-mt\n' >site/base.conf
    printf -- '--disable-mt\nextends = base\n' >site/node.conf
    same "$(options_of site/node.conf | grep enable_mt | tail -n 1)" 'enable_mt no'
}

@test "a bad profile is refused, with its line" {
    printf 'extends = release\nenable mt\n' >words.conf
    printf 'format = 2\n' >future.conf
    printf 'extends = loop.conf\n' >loop.conf
    printf '# nothing\n' >empty.conf
    for pair in words.conf:words.conf:2 'future.conf:reads format 1' 'loop.conf:extends itself' 'empty.conf:is empty' relaese:release-mt; do
        run -1 "$kit/scripts/configure/read-profile" "${pair%%:*}"
        contains "$output" "${pair#*:}"
    done
}

# settings_in TEXT: prints what a profile with these lines sets, joined by "|".
settings_in() {
    printf '%b\n' "$1" >site.conf
    "$kit/scripts/configure/read-profile" site.conf | grep -vE '^(file|name|warning) ' | paste -sd'|'
}

@test "a line is read as a shell user means it" {
    while IFS='@' read -r text expected; do
        same "$(settings_in "$text")" "$expected"
    done <<'TABLE'
--with-cache-line-size=64 --enable-mt@with_cache_line_size 64|enable_mt yes
--enable-mt\t--WITHOUT-knem --with-cuda=/opt/cuda CFLAGS=-g1@enable_mt yes|with_knem no|with_cuda /opt/cuda|CFLAGS -g1
CC=gcc CXX=g++@CC gcc|CXX g++
CC = ccache gcc  CXX = ccache g++ # it's quicker@CC ccache gcc|CXX ccache g++
CFLAGS="-O2 -g" LDFLAGS='-Wl,-z,now' --enable-mt@CFLAGS -O2 -g|LDFLAGS -Wl,-z,now|enable_mt yes
CFLAGS=-O2 -g --enable-mt@CFLAGS -O2 -g|enable_mt yes
--with-cuda=/opt/cuda \\\n--enable-mt@with_cuda /opt/cuda|enable_mt yes
CFLAGS = -O2 \\  \r\n\t-g \\ # why\r\n  -pipe\r@CFLAGS -O2 -g -pipe
CFLAGS = "-O2 \\\n  -g"@CFLAGS -O2 -g
--with-cuda=/opt/\\\ncuda \\@with_cuda /opt/cuda
CFLAGS = "-O2 -DA=\\"b\\""@CFLAGS -O2 -DA="b"
--with-pgo-training="./run --with-x #1" --enable-mt@with_pgo_training ./run --with-x #1|enable_mt yes
TABLE
}

@test "a line that the first release read rightly reads the same" {
    while IFS='@' read -r text expected; do
        same "$(settings_in "$text")" "$expected"
    done <<'TABLE'
CFLAGS=-O2  -g --param name=1 -D CC=2 # don't@CFLAGS -O2  -g --param name=1 -D CC=2
CC = env CC=gcc wrapper --sysroot=/x@CC env CC=gcc wrapper --sysroot=/x
CPPFLAGS = -DA=\\"b\\\\c\\" -DB='"c --enable-d"' -DC=\\\\@CPPFLAGS -DA=\"b\\c\" -DB='"c --enable-d"' -DC=\\
CPPFLAGS = "-DA=1" "-DB=2"@CPPFLAGS "-DA=1" "-DB=2"
CPPFLAGS = "-DA=\\"b c\\""@CPPFLAGS "-DA=\"b c\""
LDFLAGS = -Xlinker --enable-new-dtags -Wl,-rpath,\\$$ORIGIN@LDFLAGS -Xlinker --enable-new-dtags -Wl,-rpath,\$$ORIGIN
--with-verbs=-I/a -L/b@with_verbs -I/a -L/b
--with-nvcc-gencode = -gencode arch=compute_80,code=sm_80@with_nvcc_gencode -gencode arch=compute_80,code=sm_80
--with-pgo-training=CC=gcc ./run --with-x "a b"; true;@with_pgo_training CC=gcc ./run --with-x "a b"; true;
--with-ucx-source=/home/o'brien/my ucx#2@with_ucx_source /home/o'brien/my ucx#2
# see C:\\\n--enable-mt@enable_mt yes
TABLE
}

@test "a line that cannot be taken as meant is refused, with its number and a remedy" {
    while IFS='@' read -r text cause remedy; do
        printf 'extends = \\\n release\n%b\n' "$text" >site.conf
        run -1 "$kit/scripts/configure/read-profile" site.conf
        contains "${lines[0]}" site.conf:3: "$cause"
        contains "${lines[1]}" "$remedy"
    done <<'TABLE'
CFLAGS = "-DTAG=a #1 -g1"@for a comment@Leave it out
CFLAGS = "-O2\n-g"@is not closed@Close it
CFLAGS = -DA=it's@is not closed@Close it
CFLAGS="$CFLAGS -g"@does not expand $CFLAGS@Write its value out
CFLAGS = -I${HOME}/include@does not expand ${HOME}@Write its value out
LDFLAGS = '-L$(HOME)/lib' -g@does not expand $(HOME)@Write its value out
CC=gcc; CXX=g++@ends like a shell@a line of its own
CC=gcc LIBS=-lm@cannot read 'LIBS=-lm'@Write an option
--with-cuda=/opt/cuda --prefix=/opt/ucx@cannot read '--prefix@Write an option
--with-cache-line-size=64 enable-mt@what follows the value@two dashes
switches = statistics=on@no build option 'statistics'@Choose among
switches = stats=yes@bad value@on off
switches = stats@bad value@stats=VALUE
--with-cuda /opt/cuda@cannot read@--with-cuda=DIR
TABLE
}

@test "the built-in profiles, on one line or continued in any way, read the same" {
    RANDOM=10
    joints=('\n' ' ' '\t' ' \\\n' ' \\\r\n    ' ' # a comment\n' '\n\n')
    for profile in release devel debug; do
        clean=$(grep -e '^--' "$kit/config/profiles/$profile.conf")
        for ((round = 0; round < 5; round++)); do
            text=
            for option in $clean; do text+=$option${joints[RANDOM % ${#joints[@]}]}; done
            same_output settings_in "$text" "$clean"
        done
    done
}

@test "a statement of switches reads however it is spaced or cased" {
    for text in 'switches = stats=on max_log_level=info' 'SWITCHES=Stats = ON, max-log-level=Info' 'switches="stats=on" switches=max_log_level=info'; do
        same "$(settings_in "$text")" 'switches stats=on|switches max_log_level=info'
    done
}
