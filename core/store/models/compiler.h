/* Compiling an untrusted model. MJCF can name any file and take any time or memory, so this program
 * starts itself again for it, under limits and with no means to open a file or a socket. */
#pragma once

#include "core/base/error.h"

/* The program must call pn_compiler_main, which does not return, if this is its argument. */
#define PN_COMPILER_FLAG "--compile-model"

G_GNUC_NORETURN void pn_compiler_main(void);

/* The compiled model, or MuJoCo's own message. */
GBytes *pn_compile_confined(GBytes *bundle, pn_error *error);
