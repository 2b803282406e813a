#include "tests/fuzz/ms-bundle.h"

#define MARK "@@ "

gboolean
ms_bundle_next (MsText *rest, MsBundled *file)
{
  const char *end = rest->text + rest->length, *feed = ms_text_find (*rest, "\n");

  if (feed == NULL || ms_text_find (*rest, MARK) != rest->text)
    return FALSE;

  const char *name = rest->text + strlen (MARK), *content = feed + 1;
  const char *next = ms_text_find ((MsText){ content, (gsize) (end - content) }, "\n" MARK);

  *file = (MsBundled){ { name, (gsize) (feed - name) },
                       { content, (gsize) ((next != NULL ? next : MAX (end - 1, content)) - content) } };
  *rest = next != NULL ? (MsText){ next + 1, (gsize) (end - next - 1) } : (MsText){ end, 0 };
  return TRUE;
}

static gboolean
is_plain (const char *name)
{
  return g_ascii_isalpha (*name) && strstr (name, "..") == NULL
         && name[strspn (name, G_CSET_a_2_z G_CSET_DIGITS "./_-")] == '\0';
}

char *
ms_bundle_unpack (MsText bundle, const char *folder)
{
  char *top = NULL;

  for (MsBundled file; ms_bundle_next (&bundle, &file);)
    {
      g_autofree char *name = g_strndup (file.name.text, file.name.length);
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *directory = g_path_get_dirname (path);

      if (is_plain (name) && g_mkdir_with_parents (directory, 0700) == 0
          && g_file_set_contents_full (path, file.content.text, (gssize) file.content.length,
                                       G_FILE_SET_CONTENTS_NONE, 0600, NULL)
          && top == NULL)
        top = g_strndup (name, strcspn (name, "/"));
    }
  return top;
}
