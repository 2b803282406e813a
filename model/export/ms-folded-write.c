#include "model/core/ms-sort.h"
#include "model/export/ms-put.h"
#include "model/export/ms-stacks-write.h"

#include <math.h>

/* Names that differ only in what the format cannot hold become one. */
static MsCallTree *
clean_names (const MsCallTree *tree, MsStringPool *names)
{
  MsCallBuilder *builder = ms_call_builder_new (names, tree->unit);
  g_autofree guint32 *renamed = ms_indexes_new (ms_string_pool_get_count (tree->names)),
                     *moved = g_new0 (guint32, tree->n_nodes);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      if (renamed[tree->name[node]] == MS_NONE)
        {
          g_autofree char *name = g_strdup (ms_string_pool_get (tree->names, tree->name[node]));

          renamed[tree->name[node]] =
              ms_string_pool_intern (names, g_strdelimit (g_strdelimit (name, ";", ':'), "\r\n", ' '), -1);
        }
      moved[node] = ms_call_builder_get_child (builder, moved[tree->parent[node]], renamed[tree->name[node]]);
      ms_call_builder_add (builder, moved[node], tree->self[node]);
      if (tree->baseline_self != NULL)
        ms_call_builder_add_baseline (builder, moved[node], tree->baseline_self[node]);
    }
  return ms_call_builder_finish (builder);
}

static void
put_weight (GString *out, double weight)
{
  gsize start = out->len;
  char text[700];

  ms_put_real (out, " ", weight);
  if (strchr (out->str + start, 'e') == NULL)
    return;

  g_autofree char *format = g_strdup_printf ("%%.%df", (int) MAX (0, 17 - floor (log10 (weight))));

  ms_put (g_string_truncate (out, start + 1), g_ascii_formatd (text, sizeof text, format, weight));
}

/* What follows a prefix: the rest of a line, or a name and ";" for all the lines below a node. Taken in the
 * order of these texts, the lines come out sorted without being held. */
typedef struct
{
  char *text;
  guint32 node; /* MS_NONE for a line */
  gsize prefix;
} Entry;

static int
compare_backwards (const void *a, const void *b)
{
  return strcmp (((const Entry *) b)->text, ((const Entry *) a)->text);
}

static void
push_children (const MsCallTree *tree,
               const MsBuckets *children,
               guint32 parent,
               gsize prefix,
               GArray *pending)
{
  guint first = pending->len;

  MS_BUCKET_FOREACH (node, children, parent)
    {
      const char *name = ms_string_pool_get (tree->names, tree->name[node]);

      if (ms_buckets_size (children, node) > 0)
        *ms_array_push (pending, Entry) = (Entry){ g_strconcat (name, ";", NULL), node, prefix };
      if (tree->self[node] == 0 && (tree->baseline_self == NULL || tree->baseline_self[node] == 0))
        continue;

      GString *line = g_string_new (name);

      if (tree->baseline_self != NULL)
        put_weight (line, tree->baseline_self[node]);
      put_weight (line, tree->self[node]);
      *ms_array_push (pending, Entry) = (Entry){ g_string_free (line, FALSE), MS_NONE, prefix };
    }
  if (pending->len > first)
    qsort (&g_array_index (pending, Entry, first), pending->len - first, sizeof (Entry), compare_backwards);
}

void
ms_call_tree_write_folded (const MsCallTree *original, MsOutput *out)
{
  g_autoptr (MsStringPool) names = ms_string_pool_new ();
  g_autoptr (MsCallTree) tree = clean_names (original, names);
  g_autoptr (GArray) pending = ms_array_new (Entry);
  g_autoptr (GString) line = g_string_new (NULL);
  g_auto (MsBuckets) children = { 0 };

  ms_buckets_init (&children, tree->n_nodes, tree->parent, sizeof (guint32), tree->n_nodes);
  push_children (tree, &children, MS_CALL_ROOT, 0, pending);
  while (pending->len > 0)
    {
      Entry entry = g_array_index (pending, Entry, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      ms_put (g_string_truncate (line, entry.prefix), entry.text);
      g_free (entry.text);
      if (!ms_output_drain (out))
        continue;
      if (entry.node != MS_NONE)
        push_children (tree, &children, entry.node, line->len, pending);
      else
        ms_put (ms_put (out->text, line->str), "\n");
    }
}
