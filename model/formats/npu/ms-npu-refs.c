/* The ways from one thing in a profile to another. Task 7 has the label t7, and barrier 3 has b3. */

#include "model/core/ms-text.h"
#include "model/formats/npu/ms-npu-private.h"

guint32
ms_npu_find_layer (const MsNpu *self, MsRef ref)
{
  guint32 first_bar = self->n_tasks + self->n_variants;
  guint32 layer = ref.kind == MS_REF_NAME                              ? ref.index
                  : ref.kind == MS_REF_SLICE && ref.index >= first_bar ? ref.index - first_bar
                                                                       : MS_NONE;

  return layer < self->n_layer_names && self->layers[layer].n_tasks > 0 ? layer : MS_NONE;
}

MsRef
ms_npu_get_summed_name (MsRun *run, guint32 item)
{
  return ms_ref (MS_REF_NAME, ms_npu_find_layer (run->records, ms_ref (MS_REF_SLICE, item)));
}

void
ms_npu_append_label (MsRun *run, MsRef ref, GString *out)
{
  const MsNpu *self = run->records;
  guint32 layer = ms_npu_find_layer (self, ref);

  if (ref.kind == MS_REF_EDGE)
    {
      ms_npu_append_label (run, ms_ref (MS_REF_NODE, self->links.edges[ref.index].from), out);
      ms_npu_append_label (run, ms_ref (MS_REF_NODE, self->links.edges[ref.index].to),
                           g_string_append (out, " → "));
    }
  else if (ref.kind == MS_REF_SLICE)
    {
      g_string_append (
          out, ms_string_pool_get (run->names, layer != MS_NONE ? layer : self->tasks[ref.index].layer));
      if (ref.index < self->n_tasks)
        g_string_append_printf (out, "(t%u)", ref.index);
    }
  else if (ref.index < self->n_tasks)
    ms_append_uint (g_string_append_c (out, 't'), ref.index);
  else
    ms_append_uint (g_string_append_c (out, 'b'), self->barrier_ids[ref.index - self->n_tasks]);
}

/* A layer's name wins over a label that is spelt the same. A task is also found by its whole name. */
MsRef
ms_npu_find_label (MsRun *run, const char *text)
{
  const MsNpu *self = run->records;
  const char *opening = strrchr (text, '(');
  g_autofree char *label = opening != NULL && g_str_has_suffix (text, ")")
                               ? g_strndup (opening + 1, strlen (opening) - 2)
                               : g_strdup (text);
  guint64 number;

  if (ms_string_pool_find (run->names, text) != MS_NONE)
    return MS_NO_REF;
  if (*label == 't' && g_ascii_string_to_unsigned (label + 1, 10, 0, self->n_tasks - 1, &number, NULL))
    return ms_ref (MS_REF_TASK, (guint32) number);
  if (*label == 'b' && g_ascii_string_to_unsigned (label + 1, 10, 0, G_MAXUINT32, &number, NULL))
    for (guint32 node = self->n_tasks; node < self->links.n_nodes; node++)
      if (self->barrier_ids[node - self->n_tasks] == number)
        return ms_ref (MS_REF_NODE, node);

  guint32 layer = MS_NONE;

  if (strchr (text, '?') != NULL)
    {
      g_autofree char *name =
          g_strndup (text, ms_npu_name_get_layer ((MsText){ text, strlen (text) }).length);

      layer = ms_string_pool_find (run->names, name);
    }
  for (guint32 task = 0; task < self->n_tasks && layer != MS_NONE; task++)
    if (self->tasks[task].layer == layer && strcmp (self->tasks[task].name, text) == 0)
      return ms_ref (MS_REF_TASK, task);
  return MS_NO_REF;
}

MsRef
ms_npu_convert (MsRun *run, MsRef ref, MsRefKind kind)
{
  const MsNpu *self = run->records;

  if (ref.kind == MS_REF_EDGE || ref.index >= self->n_tasks)
    return MS_NO_REF;
  if (kind == MS_REF_NAME)
    return ms_ref (kind, self->tasks[ref.index].layer);
  return kind == MS_REF_TASK || (kind == MS_REF_NODE && self->blob != NULL) ? ms_ref (kind, ref.index)
                                                                            : MS_NO_REF;
}

void
ms_npu_list_slices (MsRun *run, MsRef task, GArray *items)
{
  g_array_append_val (items, task.index);
}
