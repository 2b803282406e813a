#include "model/io/ms-json-writer.h"

void
ms_json_append_string (GString *out, const char *text)
{
  g_string_append_c (out, '"');
  while (*text != '\0')
    {
      const char *plain = text;

      while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
        text++;
      g_string_append_len (out, plain, text - plain);
      if (*text == '\0')
        break;

      gunichar c = g_utf8_get_char_validated (text, -1);
      gboolean valid = g_unichar_validate (c);

      if (c == '"' || c == '\\')
        g_string_append_printf (out, "\\%c", (char) c);
      else if (valid && g_unichar_iscntrl (c))
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, valid ? c : 0xfffd);
      text = valid ? g_utf8_next_char (text) : text + 1;
    }
  g_string_append_c (out, '"');
}
