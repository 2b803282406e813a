#pragma once

#include "model/io/ms-input.h"

/* Appends @text as a quoted JSON string. Invalid UTF-8 becomes U+FFFD, and every control character is
 * escaped. */
void ms_json_append_text (GString *out, MsText text);

/* The same for NUL-terminated text. */
void ms_json_append_string (GString *out, const char *text);
