#include "model/export/simpler/ms-args-text.h"

#include "model/core/ms-text.h"

#define RULE_WIDTH 100

static void
repeat (GString *out, char character, gsize count)
{
  memset (ms_append_room (out, count), character, count);
}

void
ms_args_write_listing (const MsArgsDump *dump, const GArray *indexes, gboolean is_filtered, MsOutput *out)
{
  g_autoptr (GString) dtype = g_string_new (NULL);

  if (is_filtered)
    g_string_append_printf (out->text, "Filtered: %u/%u args\n", indexes->len, dump->n_args);
  g_string_append_printf (out->text, "%6s  %18s  %7s  %5s  %3s  %8s  %-20s  %10s\n", "idx", "task_id",
                          "stage", "role", "arg", "dtype", "shape", "bytes");
  repeat (out->text, '-', RULE_WIDTH);
  g_string_append_c (out->text, '\n');
  for (guint i = 0; i < indexes->len && ms_output_drain (out); i++)
    {
      guint32 index = g_array_index (indexes, guint32, i);
      const MsArg *arg = &dump->args[index];

      ms_append_printable (g_string_truncate (dtype, 0), ms_args_dump_get_word (dump, arg->dtype_name));
      g_string_append_printf (out->text, "%6u  ", index);
      ms_arg_append_task_id (arg, out->text);
      g_string_append_printf (out->text, "  %7s  %5s  %3lld  %8s  %-20s  %10lld\n",
                              ms_short_stage_words[arg->stage], ms_role_words[arg->role],
                              (long long) arg->arg_index, dtype->str,
                              ms_args_dump_get_word (dump, arg->shape), (long long) arg->size);
    }
}

static void
append_word (const MsArgsDump *dump, const char *name, guint32 word, const char *fallback, GString *out)
{
  g_string_append_printf (out, "# %s: ", name);
  ms_append_printable (out, word != MS_NONE ? ms_args_dump_get_word (dump, word) : fallback);
  g_string_append_c (out, '\n');
}

static void
append_header (const MsArgsDump *dump, const MsArg *arg, GString *out)
{
  ms_arg_append_task_id (arg, g_string_append (out, "# task_id: "));
  g_string_append_printf (out, "\n# role: %s\n# stage: %s\n# arg_index: %lld\n", ms_role_words[arg->role],
                          ms_stage_words[arg->stage], (long long) arg->arg_index);
  append_word (dump, "dtype", arg->dtype_name, "", out);
  g_string_append_printf (out, "# kind: %s\n# is_contiguous: %s\n", arg->is_scalar ? "scalar" : "tensor",
                          arg->is_contiguous != 0 ? "True" : "False");
  append_word (dump, "shape", arg->shape, "[]", out);
  if (arg->raw_shape != MS_NONE)
    {
      append_word (dump, "raw_shape", arg->raw_shape, "[]", out);
      append_word (dump, "offsets", arg->offsets, "[]", out);
      return;
    }
  append_word (dump, "strides", arg->strides, "[]", out);
  g_string_append_printf (out, "# start_offset: %lld\n", (long long) MAX (arg->start_offset, 0));
}

typedef enum
{
  PASS_WIDTH,
  PASS_OVERVIEW,
  PASS_DETAIL,
  N_PASSES
} Pass;

typedef struct
{
  MsOutput *out;
  GString *element;
  gsize width;
  Pass pass;
} Writer;

static gboolean
write_piece (const MsTensor *tensor, const MsTensorPiece *piece, gpointer data)
{
  Writer *self = data;
  GString *out = self->out->text;

  for (gsize i = 0; i < piece->count; i++)
    {
      guint64 next = piece->first + i + 1;
      gboolean ends_line = self->pass == PASS_DETAIL || next % ms_tensor_get_columns (tensor) == 0
                           || next == tensor->n_available;

      ms_tensor_append_element (tensor, piece, i, MS_NOTATION_EXPORT, g_string_truncate (self->element, 0));
      self->width = MAX (self->width, self->element->len);
      if (self->pass == PASS_WIDTH)
        continue;
      if (self->pass == PASS_DETAIL)
        ms_tensor_append_index (tensor, next - 1, out);
      repeat (out, ' ', self->pass == PASS_DETAIL ? 1 : self->width - self->element->len);
      g_string_append_c (ms_append_bytes (out, self->element->str, self->element->len),
                         ends_line ? '\n' : ' ');
    }
  return ms_output_drain (self->out);
}

gboolean
ms_args_write_record (const MsArgsDump *dump, guint32 index, MsOutput *out, MsJob *job, GError **error)
{
  static const char *const headings[N_PASSES] = { "", "\n# Overview:\n", "\n# Detail:\n" };
  const MsArg *arg = &dump->args[index];
  MsTensor tensor = ms_args_dump_get_tensor (dump, index);
  g_autoptr (GString) element = g_string_new (NULL);
  Writer writer = { out, element };

  append_header (dump, arg, out->text);
  if (arg->state == MS_ARG_OVERWRITTEN)
    g_string_append (out->text, "# DATA OVERWRITTEN (host too slow)\n");
  else if (arg->is_truncated)
    g_string_append (out->text, "# DATA TRUNCATED (tensor too large for arena)\n");
  if (arg->state == MS_ARG_SCALAR)
    append_word (dump, "value", arg->value, "None", out->text);
  if (arg->state == MS_ARG_NOT_CAPTURED || arg->state == MS_ARG_DISCARDED)
    g_string_append (out->text, "# (no data)\n");
  for (; arg->state >= MS_ARG_SHORT && writer.pass < N_PASSES; writer.pass++)
    {
      g_string_append (out->text, headings[writer.pass]);
      if (!ms_tensor_visit (&tensor, 0, G_MAXUINT64, write_piece, &writer, job, error))
        return FALSE;
    }
  return TRUE;
}
