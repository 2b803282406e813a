#include "model/formats/args-dump/ms-args-dump.h"

#include "model/core/ms-text.h"
#include "model/io/ms-files.h"

#include <unistd.h>

const char *const ms_role_words[] = { "input", "output", "inout" };
const char *const ms_stage_words[] = { "before_dispatch", "after_completion" };
const char *const ms_short_stage_words[] = { "before", "after" };
const char *const ms_arg_state_words[] = { "overwritten", "discarded", "scalar",    "not_captured",
                                           "missing",     "short",     "truncated", "complete" };

/* The oldest dumps have a time in the name of their folder. */
static char *
find_in_old_folders (const char *directory)
{
  g_autoptr (GPtrArray) folders = ms_files_list (directory, "tensor_dump");
  char *path = NULL;

  for (guint i = folders->len; i-- > 0 && path == NULL;)
    path = ms_files_find (folders->pdata[i], "tensor_dump*.json");
  return path;
}

char *
ms_args_dump_find (const char *directory)
{
  g_autofree char *folder = g_build_filename (directory, "args_dump", NULL);
  char *path = ms_files_find (directory, "args_dump.json");

  if (path == NULL)
    path = ms_files_find (folder, "args_dump.json");
  if (path == NULL)
    path = ms_files_find (directory, "tensor_dump*.json");
  return path != NULL ? path : find_in_old_folders (directory);
}

void
ms_args_dump_free (MsArgsDump *self)
{
  if (self->payload >= 0)
    close (self->payload);
  g_free (self->args);
  g_array_unref (self->extents);
  ms_string_pool_free (self->words);
  ms_id_map_clear (&self->task_numbers);
  ms_buckets_clear (&self->by_task);
  g_free (self->bin_file);
  g_free (self->payload_path);
  g_ptr_array_unref (self->notices);
  g_free (self);
}

MsTensor
ms_args_dump_get_tensor (const MsArgsDump *self, guint32 index)
{
  const MsArg *arg = &self->args[index];
  guint64 offset = (guint64) arg->offset,
          present = arg->state >= MS_ARG_SHORT && offset < self->payload_size
                        ? MIN ((guint64) arg->size, self->payload_size - offset)
                        : 0;

  return (MsTensor){ .dtype = arg->dtype,
                     .rank = arg->rank,
                     .shape =
                         arg->rank > 0 ? &g_array_index (self->extents, guint64, arg->first_extent) : NULL,
                     .n_elements = arg->n_elements,
                     .n_available = MIN (arg->n_elements, present / ms_dtype_get_size (arg->dtype)),
                     .path = self->payload_path,
                     .fd = self->payload,
                     .modified = self->payload_modified,
                     .offset = offset };
}

guint32
ms_args_dump_find_partner (const MsArgsDump *self, guint32 index)
{
  const MsArg *arg = &self->args[index];

  MS_BUCKET_FOREACH (other, &self->by_task, arg->task)
    {
      const MsArg *partner = &self->args[other];

      if (arg->role == MS_ROLE_INOUT && partner->role == MS_ROLE_INOUT && partner->stage != arg->stage
          && partner->arg_index == arg->arg_index && partner->repeat == arg->repeat)
        return other;
    }
  return MS_NONE;
}

void
ms_arg_append_task_id (const MsArg *self, GString *out)
{
  g_string_append_printf (out, "0x%016" G_GINT64_MODIFIER "x", self->task_id);
}

void
ms_arg_append_file_name (const MsArg *self, GString *out)
{
  static const char *const roles[] = { "in", "out", "inout" };

  ms_arg_append_task_id (self, g_string_append (out, "task_"));
  g_string_append_printf (out, "_%s_%s", ms_short_stage_words[self->stage], roles[self->role]);
  ms_append_int (out, self->arg_index);
  if (self->repeat > 1)
    ms_append_uint (g_string_append_c (out, '_'), self->repeat);
  g_string_append (out, ".txt");
}
