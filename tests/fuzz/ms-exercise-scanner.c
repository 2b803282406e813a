#include "tests/fuzz/ms-exercise.h"

#include "model/io/ms-json.h"

#define MAX_DEPTH 40

/* Reads a value in the way that the length of the @account so far decides, and adds to that. */
static void
walk (MsJson *json, guint depth, GString *account)
{
  MsJsonType type = ms_json_peek (json);
  gsize way = account->len % 7;
  gint64 integer = 0;
  double real = 0;
  MsText text;

  g_string_append_c (account, (char) ('a' + type));
  if (way == 5 || depth == MAX_DEPTH)
    ms_json_skip (json);
  else if (type == MS_JSON_ARRAY && way != 6)
    MS_JSON_FOREACH_ELEMENT (json)
      walk (json, depth + 1, account);
  else if (type == MS_JSON_OBJECT && way != 6)
    MS_JSON_FOREACH_MEMBER (json, &text)
      walk (json, depth + 1, g_string_append_len (account, text.text, (gssize) text.length));
  else if (way == 4 || way == 6)
    {
      if ((way == 4 ? ms_json_read_text : ms_json_read_raw) (json, &text))
        g_string_append_len (account, text.text, (gssize) text.length);
    }
  else if (way == 0   ? ms_json_read_int (json, &integer)
           : way == 1 ? ms_json_read_id (json, (guint64 *) &integer)
           : way == 2 ? ms_json_read_scaled (json, 3, &integer)
                      : ms_json_read_real (json, &real))
    g_string_append_printf (account, "%" G_GINT64_FORMAT " %a", integer, real);
}

/* Returns NULL if the file is refused. */
static GBytes *
scan (const char *path, gsize capacity, gboolean is_loose)
{
  g_autoptr (GError) error = NULL;
  MsInput *input = ms_input_open (path, MS_INPUT_TEXT, NULL, &error);

  if (!ms_exercise_check (input != NULL, &error))
    return NULL;

  g_autoptr (MsJson) json = ms_json_new (input, capacity);
  g_autoptr (GString) account = g_string_new (NULL);

  json->loose = is_loose;
  walk (json, 0, account);
  return ms_exercise_check (ms_json_finish (json, &error), &error) ? g_bytes_new (account->str, account->len)
                                                                   : NULL;
}

void
ms_exercise_scanner (const char *path)
{
  for (gboolean is_loose = FALSE; is_loose <= TRUE; is_loose++)
    {
      g_autoptr (GBytes) piecemeal = scan (path, 16, is_loose);
      g_autoptr (GBytes) whole = scan (path, 1 << 14, is_loose);

      g_assert_true (piecemeal != NULL && whole != NULL ? g_bytes_equal (piecemeal, whole)
                                                        : piecemeal == whole);
    }
}
