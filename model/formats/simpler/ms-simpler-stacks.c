/* A capture's call tree: engine, family and kernel, weighted by the time on cores. */

#include "model/formats/simpler/ms-simpler-private.h"

void
ms_simpler_name_groups (MsSimpler *self, MsStringPool *names)
{
  for (guint i = 0; i < self->functions->len; i++)
    {
      MsFunction *function = &g_array_index (self->functions, MsFunction, i);
      const char *name = ms_string_pool_get (names, function->name);

      function->family = ms_string_pool_intern (names, name, (gssize) ms_name_get_family_length (name));
    }
  for (MsEngine engine = 0; engine < MS_N_ENGINES; engine++)
    self->engine_names[engine] = ms_string_pool_intern (names, ms_engine_get_name (engine), -1);
}

static gboolean
is_in_lanes (const MsSimpler *self, const MsTimeline *timeline, const guint8 *lanes, guint32 row)
{
  MsPlace place;

  for (MsBarKind view = MS_BAR_WORKER; view <= MS_BAR_SCHEDULED; view++)
    if (ms_timeline_locate (timeline, ms_simpler_get_item (self, view, row), &place) && lanes[place.lane])
      return TRUE;
  return FALSE;
}

MsCallTree *
ms_simpler_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsSimpler *self = run->records;
  const MsTimeline *timeline = scope->lanes != NULL ? ms_run_get_timeline (run, job, error) : NULL;
  g_autoptr (MsCallBuilder) builder = ms_call_builder_new (run->names, MS_WEIGHT_NS);

  if (scope->lanes != NULL && timeline == NULL)
    return NULL;
  for (guint32 i = 0; i < self->capture->n_rows; i++)
    {
      const MsRow *row = &self->capture->rows[i];
      const MsFunction *function = ms_simpler_get_function (self, i);
      gint64 ticks = ms_call_scope_clip (scope, row->start, row->end);

      if (ticks == 0 || (timeline != NULL && !is_in_lanes (self, timeline, scope->lanes, i)))
        continue;

      guint32 engine = ms_call_builder_get_child (builder, MS_CALL_ROOT, self->engine_names[row->engine]);

      ms_call_builder_add (
          builder,
          ms_call_builder_get_child (builder, ms_call_builder_get_child (builder, engine, function->family),
                                     function->name),
          (double) ticks * 1e9 / self->capture->clock.rate);
    }
  return ms_call_builder_finish (g_steal_pointer (&builder));
}
