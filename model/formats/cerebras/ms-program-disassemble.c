/* The output of the toolchain's llvm-objdump, which runs only when the user names it. */

#include "model/formats/cerebras/ms-program.h"

#define SECTION_LEAD "Disassembly of section "

static gboolean
is_code (const char *section)
{
  static const char *const prefixes[] = { ".text", ".task_table", ".section.task_table", ".section.sys_mod",
                                          ".entry_ival" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (section, prefixes[i]))
      return TRUE;
  return FALSE;
}

static void
add_instruction (GHashTable *texts, const char *line)
{
  char *at;
  guint64 address = g_ascii_strtoull (line, &at, 16);

  if (at == line || *at++ != ':' || g_hash_table_contains (texts, &address))
    return;
  while (at[0] == ' ' && g_ascii_isxdigit (at[1]) && g_ascii_isxdigit (at[2]) && g_ascii_isspace (at[3]))
    at += 3;

  g_autoptr (GString) text = g_string_new (NULL);

  for (at = g_strstrip (at); *at != '\0'; at++)
    if (*at != '\t')
      g_string_append_c (text, *at);
    else if (at[1] != '\t')
      g_string_append (text, "  ");
  g_hash_table_insert (texts, g_memdup2 (&address, sizeof address), g_utf8_make_valid (text->str, -1));
}

GHashTable *
ms_program_disassemble (const MsProgram *self, const char *objdump, GError **error)
{
  g_autofree char *path = g_canonicalize_filename (self->path, NULL); /* so that it is never an option */
  g_autofree char *output = NULL;
  g_autoptr (GError) failure = NULL;
  int status;

  if (!g_spawn_sync (NULL, (char *[]){ (char *) objdump, (char *) "-D", path, NULL }, NULL,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, &status,
                     &failure)
      || !g_spawn_check_wait_status (status, &failure))
    {
      ms_fail (error, MS_ERROR_UNSUITABLE, "--objdump %s: %s", objdump, failure->message);
      return NULL;
    }

  GHashTable *texts = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  gboolean in_code = FALSE;
  char *rest;

  for (char *line = strtok_r (output, "\n", &rest); line != NULL; line = strtok_r (NULL, "\n", &rest))
    if (g_str_has_prefix (line, SECTION_LEAD))
      in_code = is_code (line + strlen (SECTION_LEAD));
    else if (in_code)
      add_instruction (texts, line);
  return texts;
}
