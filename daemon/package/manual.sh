#!/usr/bin/env bash
# manual.sh PROGRAM prints the man page, from what the program says of itself.
set -euo pipefail

cat <<END
.TH PERENNIAL 1 "" "$("$1" --version)"
.SH NAME
perennial \- host lifelong neural networks
.SH SYNOPSIS
.B perennial
COMMAND [FLAG...]
.SH COMMANDS
END
for command in $("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    "$1" "$command" --help |
        sed -e '/^$/d; s/-/\\-/g; s/^Usage: /.SS /; s/^      /\\\&/; s/^  \([^ ]*\) */.TP\n\\fB\1\\fR /'
done
cat <<END
.SH ENVIRONMENT
.TP
.B PERENNIAL_KERNELS
portable, avx2 or avx512, in place of the widest that the processor has. All give the same bits.
.SH SEE ALSO
The manual, in share/doc/perennial under the prefix of the install.
END
