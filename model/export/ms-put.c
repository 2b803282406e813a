#include "model/export/ms-put.h"

#include "model/export/ms-assets.h"

void
ms_put_markup (GString *out, const char *before, const char *text)
{
  static const char *const entities[128] = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"
  };
  g_autofree char *valid = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);

  ms_put (out, before);
  for (const char *at = valid != NULL ? valid : text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = (guchar) *at < 128 ? (guchar) *at : g_utf8_get_char (at);

      if (c < 128 && entities[c] != NULL)
        ms_put (out, entities[c]);
      else if (c < 128 && (c >= ' ' || c == '\n' || c == '\t'))
        g_string_append_c (out, *at);
      else if (c >= 128 && c != 0xfffe && c != 0xffff)
        g_string_append_unichar (out, c);
    }
}

void
ms_put_color (GString *out, const char *before, guint32 color)
{
  char text[8] = "#";

  for (int i = 0; i < 6; i++)
    text[6 - i] = "0123456789abcdef"[color >> 4 * i & 15];
  ms_put (ms_put (out, before), text);
}

void
ms_put_asset (GString *out, const char *before, const char *name)
{
  g_autofree char *path = g_strconcat ("/assets/", name, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (ms_assets_get_resource (), path, 0, NULL);

  ms_put (ms_put (out, before), g_bytes_get_data (bytes, NULL));
}
