#include "model/io/ms-json-writer.h"

#include "model/core/ms-text.h"

void
ms_json_append_text (GString *out, MsText text)
{
  g_string_append_c (out, '"');
  for (gsize at = 0; at < text.length;)
    {
      const char *plain = text.text + at, *next = plain, *end = text.text + text.length;

      while (next < end && *next >= ' ' && *next <= '~' && *next != '"' && *next != '\\')
        next++;
      ms_append_bytes (out, plain, (gsize) (next - plain));
      if (next == end)
        break;

      gunichar c = *next != '\0' ? g_utf8_get_char_validated (next, end - next) : 0;
      gboolean valid = g_unichar_validate (c);

      if (c == '"' || c == '\\')
        g_string_append_c (g_string_append_c (out, '\\'), (char) c);
      else if (valid && g_unichar_iscntrl (c))
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, valid ? c : 0xfffd);
      at = (gsize) ((valid ? g_utf8_next_char (next) : next + 1) - text.text);
    }
  g_string_append_c (out, '"');
}

void
ms_json_append_string (GString *out, const char *text)
{
  ms_json_append_text (out, (MsText){ text, strlen (text) });
}
