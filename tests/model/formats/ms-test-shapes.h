/* Call trees and timelines as short texts that a test can spell out. */

#pragma once

#include "model/core/ms-call-scope.h"
#include "tests/support/ms-test.h"

static inline int
ms_test_compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* Asserts that @tree, which is taken, has the stacks "a;b 3, c 1", in order of name. A baseline reads "a
 * 2>3". */
static inline void
ms_test_assert_stacks (MsCallTree *tree, const char *expected)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  g_assert_nonnull (tree);
  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      if (tree->self[node] == 0 && (tree->baseline_self == NULL || tree->baseline_self[node] == 0))
        continue;

      GString *line = g_string_new (" ");

      for (guint32 frame = node; frame != MS_CALL_ROOT; frame = tree->parent[frame])
        g_string_prepend (g_string_prepend (line, frame == node ? "" : ";"),
                          ms_string_pool_get (tree->names, tree->name[frame]));
      if (tree->baseline_self != NULL)
        g_string_append_printf (line, "%g>", tree->baseline_self[node]);
      g_string_append_printf (line, "%g", tree->self[node]);
      g_ptr_array_add (lines, g_string_free (line, FALSE));
    }
  g_ptr_array_sort (lines, ms_test_compare_lines);

  g_autofree char *actual = g_strjoinv (", ", (char **) lines->pdata);

  g_assert_cmpstr (actual, ==, expected);
  ms_call_tree_unref (tree);
}

/* Asserts that the timeline is "group/lane: a 0-5 b 5-6 | c 1-2; group/counter: 0=1.5", with | between rows.
 */
static inline void
ms_test_assert_lanes (MsRun *run, const char *expected)
{
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 i = 0; i < timeline->lanes->len; i++)
    {
      const MsLane *lane = ms_timeline_get_lane (timeline, i);

      g_string_append_printf (text, "%s%s/%s:", i > 0 ? "; " : "",
                              ms_timeline_get_group (timeline, lane->group)->name, lane->name);
      for (guint32 k = 0; lane->counter != NULL && k < lane->counter->len; k++)
        g_string_append_printf (text, " %lld=%g", (long long) ms_counter_get_time (lane->counter, k),
                                ms_counter_get_value (lane->counter, k));
      for (guint32 depth = 0; depth < lane->n_rows; depth++)
        {
          const MsSliceRow *row = &lane->rows[depth];

          g_string_append (text, depth > 0 ? " |" : "");
          for (guint32 k = 0; k < row->len; k++)
            g_string_append_printf (text, " %s %lld-%lld", ms_string_pool_get (run->names, row->name[k]),
                                    (long long) row->start[k], (long long) row->end[k]);
        }
    }
  g_assert_cmpstr (text->str, ==, expected);
}

/* Asserts that the arrows, in order of source, are "a@5>b@7 c@1>d@2". */
static inline void
ms_test_assert_arrows (MsRun *run, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) arrows = ms_array_new (MsArrow);

  for (guint32 item = 0; item < ms_run_get_timeline (run, NULL, NULL)->n_items; item++)
    {
      run->format->list_arrows (run, item, 100, g_array_set_size (arrows, 0));
      for (guint i = 0; i < arrows->len; i++)
        {
          MsArrow arrow = g_array_index (arrows, MsArrow, i);

          if (arrow.from != item)
            continue;
          ms_run_append_label (run, ms_ref (MS_REF_SLICE, arrow.from),
                               g_string_append (text, text->len > 0 ? " " : ""));
          g_string_append_printf (text, "@%lld>", (long long) arrow.from_tick);
          ms_run_append_label (run, ms_ref (MS_REF_SLICE, arrow.to), text);
          g_string_append_printf (text, "@%lld", (long long) arrow.to_tick);
        }
    }
  g_assert_cmpstr (text->str, ==, expected);
}

/* Returns the field of @report that people know as @title. */
static inline MsValue
ms_test_get_field (const MsReport *report, const char *title)
{
  for (guint i = 0; i < report->items->len; i++)
    if (ms_item_has_value (ms_report_get_item (report, i))
        && g_strcmp0 (ms_report_get_item (report, i)->title, title) == 0)
      return ms_report_get_item (report, i)->value;
  return ms_null ();
}
