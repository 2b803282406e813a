#include "widgets/paint/ms-ruler.h"

#include <math.h>

#define LEAST_SPACING 84
#define LABEL_GAP 28

double
ms_round_up_nicely (double value)
{
  double power = pow (10, floor (log10 (value))), leading = value / power;

  return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

typedef struct
{
  double ticks; /* to one */
  const char *symbol;
} Unit;

/* The largest unit of which @ticks is still a few. */
static Unit
choose_unit (const MsClock *clock, double ticks)
{
  static const char *const symbols[] = { "s", "ms", "µs", "ns" };
  Unit unit = { clock->rate, symbols[0] };

  if (clock->rate <= 0)
    return (Unit){ 1, "" };
  for (gsize i = 1; i < G_N_ELEMENTS (symbols) && ticks < 3 * unit.ticks; i++)
    unit = (Unit){ unit.ticks / 1000, symbols[i] };
  return unit;
}

static void
format_mark (MsRulerMark *mark, double value, double step, Unit unit)
{
  g_snprintf (mark->label, sizeof mark->label, "%.*f %s", (int) CLAMP (ceil (-log10 (step) - 1e-9), 0, 12),
              value, unit.symbol);
}

/* Adds the marks between two ticks of an axis whose zero is at @origin. */
static void
add_marks (GArray *marks,
           const MsTimelineScene *scene,
           MsFont *font,
           double origin,
           double from,
           double until)
{
  if (until <= from)
    return;

  double largest = MAX (fabs (from - origin), fabs (until - origin));
  Unit unit = choose_unit (&scene->timeline->clock, largest);
  double per_unit = scene->viewport.scale_x * unit.ticks,
         step = ms_round_up_nicely (MAX (LEAST_SPACING / per_unit, 1 / unit.ticks));
  MsRulerMark mark;

  format_mark (&mark, largest / unit.ticks, step, unit);

  double room = ms_font_measure (font, mark.label, INFINITY) + LABEL_GAP;

  step = ms_round_up_nicely (MAX (step * 0.999, room / per_unit));

  double first = ceil ((from - origin) / unit.ticks / step) + 0.0;

  for (int i = 0; i <= scene->lanes.width / LEAST_SPACING + 1; i++)
    {
      double tick = origin + (first + i) * step * unit.ticks;

      mark.x = ms_timeline_scene_get_x (scene, tick);
      if (tick > until
          || (until == 0 && mark.x + room - LABEL_GAP / 2.0 > ms_timeline_scene_get_x (scene, 0)))
        break;
      format_mark (&mark, (first + i) * step, step, unit);
      g_array_append_val (marks, mark);
    }
}

GArray *
ms_ruler_list_marks (const MsTimelineScene *scene, MsFont *font)
{
  GArray *marks = ms_array_new (MsRulerMark);
  double from = scene->viewport.x,
         until = ms_timeline_scene_get_tick (scene, scene->lanes.x + scene->lanes.width);

  if (scene->timeline->has_seam)
    add_marks (marks, scene, font, (double) scene->timeline->start, from, MIN (until, 0));
  add_marks (marks, scene, font, 0, scene->timeline->has_seam ? MAX (from, 0) : from, until);
  return marks;
}
