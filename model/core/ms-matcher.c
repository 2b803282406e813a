#include "model/core/ms-matcher.h"

struct MsMatcher
{
  char *lower;   /* the query, if it is ASCII without operators: far quicker than a regular expression */
  GRegex *regex; /* otherwise; NULL if the query is too long to compile */
};

MsMatcher *
ms_matcher_new (const char *query)
{
  MsMatcher *self = g_new0 (MsMatcher, 1);
  g_autofree char *valid = g_utf8_make_valid (query, -1);
  g_autofree char *literal = g_regex_escape_string (valid, -1);
  g_autofree char *either = g_strdup_printf ("%s|%s", literal, valid);

  if (g_str_is_ascii (valid) && strcmp (literal, valid) == 0)
    self->lower = g_ascii_strdown (valid, -1);
  else if ((self->regex = g_regex_new (either, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL)) == NULL)
    self->regex = g_regex_new (literal, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL);
  return self;
}

void
ms_matcher_free (MsMatcher *self)
{
  g_free (self->lower);
  g_clear_pointer (&self->regex, g_regex_unref);
  g_free (self);
}

static inline char
to_lower (char c)
{
  return (char) (c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

gboolean
ms_matcher_test (const MsMatcher *self, const char *text)
{
  if (self->lower == NULL)
    return self->regex != NULL && g_regex_match (self->regex, text, 0, NULL);
  do
    {
      gsize same = 0;

      while (self->lower[same] != '\0' && to_lower (text[same]) == self->lower[same])
        same++;
      if (self->lower[same] == '\0')
        return TRUE;
    }
  while (*text++ != '\0');
  return FALSE;
}

guint8 *
ms_matcher_test_names (const MsMatcher *self, const MsStringPool *names)
{
  guint32 count = ms_string_pool_get_count (names);
  guint8 *flags = g_new (guint8, count + 1);

  for (guint32 name = 0; name < count; name++)
    flags[name] = (guint8) ms_matcher_test (self, ms_string_pool_get (names, name));
  return flags;
}
