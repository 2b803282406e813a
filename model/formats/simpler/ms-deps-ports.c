#include "model/formats/simpler/ms-deps-ports.h"

#include "model/core/ms-text.h"

static MsDepsArg *
find_written_arg (const MsDeps *self, guint32 node, guint32 tensor)
{
  for (guint32 i = 0; i < self->nodes[node].n_args && tensor != MS_NONE; i++)
    {
      MsDepsArg *arg = &self->args[self->nodes[node].first_arg + i];

      if (arg->tensor == tensor && ms_deps_arg_is_written (arg))
        return arg;
    }
  return NULL;
}

const MsDepsArg *
ms_deps_find_row_arg (const MsDeps *self, guint32 row, MsDirection end)
{
  guint32 node = ms_digraph_follow (&self->graph, self->rows[row].pair, end);

  return end == MS_UPSTREAM ? find_written_arg (self, node, self->accesses[row].tensor)
                            : ms_deps_find_arg (self, node, self->accesses[row].arg);
}

static MsDepsArg *
find_only_open_output (const MsDeps *self, guint32 node)
{
  MsDepsArg *found = NULL;

  for (guint32 i = 0; i < self->nodes[node].n_args; i++)
    {
      MsDepsArg *arg = &self->args[self->nodes[node].first_arg + i];

      if (arg->type != MS_ARG_OUTPUT || arg->tensor != MS_NONE)
        continue;
      if (found != NULL)
        return NULL;
      found = arg;
    }
  return found;
}

static void
infer_output (MsDeps *self, guint32 node, guint32 tensor)
{
  MsDepsArg *arg = tensor != MS_NONE && find_written_arg (self, node, tensor) == NULL
                       ? find_only_open_output (self, node)
                       : NULL;

  if (arg == NULL)
    return;
  arg->tensor = tensor;
  arg->is_inferred = TRUE;
  arg->view.dtype = self->tensors[tensor].dtype;
  if (!self->tensors[tensor].has_elements)
    return;
  arg->view.shape =
      ms_string_pool_intern_bytes (self->lists, &self->tensors[tensor].elements, sizeof (gint64));
  arg->view.strides = ms_string_pool_intern_bytes (self->lists, &(gint64){ 1 }, sizeof (gint64));
  arg->view.start = 0;
}

void
ms_deps_infer_outputs (MsDeps *self)
{
  for (guint32 i = 0; i < self->graph.n_edges; i++)
    MS_BUCKET_FOREACH (row, &self->rows_by_pair, self->pairs_in_file_order[i])
      if (self->rows[row].source == MS_SOURCE_CREATOR)
        infer_output (self, self->graph.edges[self->rows[row].pair].from, self->accesses[row].tensor);
}

void
ms_deps_append_tensor_name (const MsDeps *self, guint32 tensor, GString *out)
{
  if (self->tensors[tensor].position != MS_NONE)
    ms_append_uint (g_string_append_c (out, 'T'), self->tensors[tensor].position);
  else
    g_string_append_printf (out, "T?%04x", (guint) (self->tensors[tensor].id & 0xffff));
}

gboolean
ms_deps_append_dtype (const MsDeps *self, const MsDepsArg *arg, GString *out)
{
  guint32 dtype = arg->view.dtype;

  for (const char *at = dtype != MS_NONE ? ms_string_pool_get (self->words, dtype) : ""; *at != '\0'; at++)
    g_string_append_c (out, g_ascii_tolower (*at));
  return dtype != MS_NONE;
}

gboolean
ms_deps_append_list (const MsDeps *self, guint32 list, GString *out)
{
  g_autoptr (GArray) values = ms_array_new (gint64);

  if (!ms_deps_get_list (self, list, values))
    return FALSE;
  g_string_append_c (out, '[');
  for (guint i = 0; i < values->len; i++)
    ms_append_int (g_string_append (out, i > 0 ? "," : ""), g_array_index (values, gint64, i));
  g_string_append_c (out, ']');
  return TRUE;
}

static void
append_named_list (const MsDeps *self, const char *separator, const char *name, guint32 list, GString *out)
{
  if (list < MS_DEPS_INVALID)
    ms_deps_append_list (self, list, g_string_append (g_string_append (out, separator), name));
}

void
ms_deps_append_view (const MsDeps *self, const MsView *view, const char *separator, GString *out)
{
  append_named_list (self, separator, "shape: ", view->shape, out);
  append_named_list (self, separator, "strides: ", view->strides, out);
  append_named_list (self, separator, "offset: ", view->offsets, out);
  if (view->start >= 0)
    g_string_append_printf (out, "%sstart_offset: %" G_GINT64_FORMAT " (elem)", separator, view->start);
}

void
ms_deps_append_arg (const MsDeps *self, const MsDepsArg *arg, GString *out)
{
  g_string_append_printf (out, "arg%d ", arg->index);
  ms_append_printable (out, arg->type != MS_NONE ? ms_string_pool_get (self->words, arg->type) : "?");
  g_string_append (out, arg->is_inferred                                       ? " ?"
                        : arg->tensor == MS_NONE && arg->type == MS_ARG_OUTPUT ? " (alloc)"
                                                                               : "");
  if (arg->tensor != MS_NONE)
    {
      const MsDepsTensor *tensor = &self->tensors[arg->tensor];

      ms_deps_append_tensor_name (self, arg->tensor, g_string_append_c (out, ' '));
      if (arg->view.dtype != MS_NONE)
        ms_deps_append_dtype (self, arg, g_string_append_c (out, ':'));
      if (tensor->has_elements)
        g_string_append_printf (out, "\nstorage: %" G_GUINT64_FORMAT " elems", tensor->elements);
      append_named_list (self, "\n", "raw_shapes: ", tensor->raw_shape, out);
    }
  ms_deps_append_view (self, &arg->view, "\n", out);
}
