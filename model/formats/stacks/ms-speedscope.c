#include "model/formats/stacks/ms-frame-kinds.h"
#include "model/formats/stacks/ms-speedscope-private.h"

static void
report_repairs (const guint *repairs, GPtrArray *notices)
{
  guint count;

  if ((count = repairs[MS_REPAIR_BACKWARDS]) > 0)
    ms_warn (notices,
             ngettext ("%u event goes back in time, and was moved up to the one before it.",
                       "%u events go back in time, and were moved up to the ones before them.", count),
             count);
  if ((count = repairs[MS_REPAIR_CROSSED]) > 0)
    ms_warn (notices,
             ngettext ("%u frame closes before its callees, which were closed with it.",
                       "%u frames close before their callees, which were closed with them.", count),
             count);
  if ((count = repairs[MS_REPAIR_NOT_OPEN]) > 0)
    ms_warn (notices,
             ngettext ("%u event closes a frame that is not open, and was ignored.",
                       "%u events close frames that are not open, and were ignored.", count),
             count);
  if ((count = repairs[MS_REPAIR_NOT_CLOSED]) > 0)
    ms_warn (notices,
             ngettext ("%u frame never closes, and runs to the end of its profile.",
                       "%u frames never close, and run to the ends of their profiles.", count),
             count);
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  MsSpeedscope *self = run->records = ms_speedscope_read (paths[0], run->names, job, error);

  if (self == NULL)
    return FALSE;

  guint n_profiles = self->profiles->len, n_others = 0;
  MsWeightUnit unit = ms_speedscope_get_profile (self, self->active)->unit;
  GString *summary = g_string_new (NULL);
  double total = 0;

  self->stacks->style = &ms_frame_style_suffixes;
  run->parts = g_new0 (char *, n_profiles + 1);
  for (guint i = 0; i < n_profiles; i++)
    {
      const MsProfile *profile = ms_speedscope_get_profile (self, i);

      run->parts[i] = profile->name != NULL && *profile->name != '\0' ? g_strdup (profile->name)
                                                                      : g_strdup_printf ("Profile %u", i);
      total += profile->unit == unit ? profile->total : 0;
      n_others += profile->unit != unit;
    }
  report_repairs (self->repairs, run->notices);
  if (n_others > 0)
    ms_note (run->notices,
             ngettext ("%u profile is not in %s, and is counted only when chosen by itself.",
                       "%u profiles are not in %s, and are counted only when chosen by themselves.",
                       n_others),
             n_others, ms_weight_unit_get_title (unit));
  run->shapes = run->first_shape = MS_SHAPE_CALL_TREE;
  if (ms_speedscope_place_profiles (self))
    run->shapes |= MS_SHAPE_TIMELINE;
  else
    ms_note (run->notices, _ ("The profiles span too much to be shown on a timeline."));
  ms_weight_append (summary, total, unit);
  g_string_append_printf (g_string_append (summary, " · "),
                          ngettext ("%u profile", "%u profiles", n_profiles), n_profiles);
  run->summary = g_string_free (summary, FALSE);
  return TRUE;
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  static const MsColumn columns[] = {
    { "name", N_ ("Profile"), MS_UNIT_TEXT },
    { "type", N_ ("Type"), MS_UNIT_TEXT },
    { "unit", N_ ("Unit"), MS_UNIT_TEXT },
    { "total", N_ ("Total"), MS_UNIT_NUMBER },
  };
  const MsSpeedscope *self = run->records;
  MsTable *table = ms_table_new ("profiles", _ ("Profiles"), columns, G_N_ELEMENTS (columns));
  gint64 n_repairs = 0;

  for (int kind = 0; kind < MS_N_REPAIRS; kind++)
    n_repairs += self->repairs[kind];
  for (guint i = 0; i < self->profiles->len; i++)
    {
      const MsProfile *profile = ms_speedscope_get_profile (self, i);

      ms_table_add_row (table, MS_NO_REF,
                        (MsValue[]){ ms_text (profile->name),
                                     ms_text (profile->is_evented ? "evented" : "sampled"),
                                     ms_text (ms_weight_unit_get_id (profile->unit)),
                                     ms_weight_to_value (profile->total) });
    }
  ms_report_add_count (report, "frames", _ ("Frames"), self->n_frames);
  ms_report_add_count (report, "repairs", _ ("Repairs"), n_repairs);
  ms_report_add_table (report, table);
  return TRUE;
}

/* Returns for each profile whether @scope has it. */
static guint8 *
choose_profiles (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  guint n_profiles = ((const MsSpeedscope *) run->records)->profiles->len;
  const MsTimeline *timeline = scope->lanes != NULL ? ms_run_get_timeline (run, job, error) : NULL;

  if (scope->lanes != NULL && timeline == NULL)
    return NULL;

  guint8 *chosen = memset (g_new (guint8, n_profiles), timeline == NULL, n_profiles);

  for (guint lane = 0; timeline != NULL && lane < timeline->lanes->len; lane++)
    chosen[ms_timeline_get_lane (timeline, lane)->id] = scope->lanes[lane] != 0;
  for (guint i = 0; scope->parts != NULL && i < n_profiles; i++)
    chosen[i] &= scope->parts[i] != 0;
  return chosen;
}

/* Only weights of one unit add up: the active profile's if a chosen one has it, else the first chosen one's.
 */
static MsWeightUnit
choose_unit (const MsSpeedscope *self, const guint8 *chosen)
{
  MsWeightUnit active = ms_speedscope_get_profile (self, self->active)->unit, unit = active;

  for (guint i = self->profiles->len; i-- > 0;)
    if (chosen[i] && (unit = ms_speedscope_get_profile (self, i)->unit) == active)
      break;
  return unit;
}

static double
clip_step (const MsProfile *profile, MsProfileStep step, const MsCallScope *scope)
{
  if (!scope->has_range)
    return step.weight;

  double from = profile->origin + (double) scope->from / profile->ticks_per_unit;
  double until = profile->origin + (double) scope->until / profile->ticks_per_unit;

  return MAX (0, step.weight - MAX (0, from - step.at) - MAX (0, step.at + step.weight - until));
}

static MsCallTree *
build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsSpeedscope *self = run->records;
  g_autofree guint8 *chosen = choose_profiles (run, scope, job, error);

  if (chosen == NULL)
    return NULL;

  g_autofree double *weights = g_new0 (double, self->stacks->n_nodes);
  MsWeightUnit unit = choose_unit (self, chosen);

  for (guint i = 0; i < self->profiles->len; i++)
    {
      const MsProfile *profile = ms_speedscope_get_profile (self, i);

      for (guint k = 0; chosen[i] && profile->unit == unit && k < profile->steps->len; k++)
        {
          MsProfileStep step = g_array_index (profile->steps, MsProfileStep, k);

          weights[step.node] += clip_step (profile, step, scope);
        }
    }
  weights[MS_CALL_ROOT] = 0;

  MsCallTree *tree = ms_call_tree_reweigh (self->stacks, weights, NULL, job, error);

  if (tree != NULL)
    tree->unit = unit;
  return tree;
}

const MsFormat ms_format_speedscope = {
  .id = "speedscope",
  .load = load,
  .free_records = (GDestroyNotify) ms_speedscope_free,
  .add_info = add_info,
  .build_timeline = ms_speedscope_build_timeline,
  .build_call_tree = build_call_tree,
  .describe = ms_speedscope_describe,
};
