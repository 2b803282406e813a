/* The options that choose tiles, cycles and channels. */

#include "model/formats/cerebras/ms-cerebras-private.h"

const MsOption ms_option_tiles = {
  "tiles",
  0,
  MS_OPTION_TEXT,
  "LIST",
  .title = N_ ("Tiles"),
  .help = N_ ("Cerebras: only these tiles, each an index or x.y, with commas between")
};
const MsOption ms_option_cycles = { "cycles",
                                    0,
                                    MS_OPTION_TEXT,
                                    "A:B",
                                    .title = N_ ("Cycles"),
                                    .help =
                                        N_ ("Cerebras: only from cycle A up to B; either may be left out") };
const MsOption ms_option_bin_cycles = {
  "bin-cycles",
  0,
  MS_OPTION_COUNT,
  "N",
  "1000",
  N_ ("Cycles in a bin"),
  N_ ("Cerebras: the cycles in each bin of a rate or of backpressure")
};
const MsOption ms_option_all_channels = {
  "all", .help = N_ ("Cerebras: add the router, the operands and the debug counters")
};

const MsOption ms_options_show[MS_N_SHOWS] = {
  { "calls", .help = N_ ("Cerebras: keep the call stacks (the default)") },
  { "dispatch-rate", .help = N_ ("Cerebras: keep the dispatch rate (the default)") },
  { "wavelet-rate", .help = N_ ("Cerebras: keep the wavelet rate (the default)") },
  { "backpressure", .help = N_ ("Cerebras: keep the backpressure (the default)") },
  { "wavelet-events", .help = N_ ("Cerebras: keep the wavelets (the default)") },
  { "flow", .help = N_ ("Cerebras: keep the arrows between wavelets (the default)") },
  { "switch-pos", .title = N_ ("Router"), .help = N_ ("Cerebras: add the router's switch positions") },
  { "regs", .title = N_ ("Operands"), .help = N_ ("Cerebras: add the values of operands") },
  { "debug-counters", .title = N_ ("Debug counters"), .help = N_ ("Cerebras: add the debug counters") },
  { "backpressure-raw", .help = N_ ("Cerebras: every sample of backpressure, not the highest in each bin") },
};

const MsOption ms_options_hide[MS_SHOW_ROUTER] = {
  { "no-calls", .title = N_ ("Calls"), .help = N_ ("Cerebras: leave out the call stacks") },
  { "no-dispatch-rate", .title = N_ ("Dispatch rate"), .help = N_ ("Cerebras: leave out the dispatch rate") },
  { "no-wavelet-rate", .title = N_ ("Wavelet rate"), .help = N_ ("Cerebras: leave out the wavelet rate") },
  { "no-backpressure", .title = N_ ("Backpressure"), .help = N_ ("Cerebras: leave out the backpressure") },
  { "no-wavelet-events", .title = N_ ("Wavelets"), .help = N_ ("Cerebras: leave out the wavelets") },
  { "no-flow", .title = N_ ("Trains"), .help = N_ ("Cerebras: leave out the arrows between wavelets") },
};

static gboolean
parse_number (const char *text, gint64 most, gint64 *number)
{
  return g_ascii_string_to_signed (text, 10, 0, most, number, NULL);
}

gboolean
ms_cerebras_parse_tile (const MsCerebras *self, const char *text, guint32 *index, GError **error)
{
  g_auto (GStrv) parts = g_strsplit_set (text, ".,", 2);
  gint64 x = 0, y = 0;
  gboolean ok =
      parts[0] != NULL && parse_number (g_strstrip (parts[0]), G_MAXINT32, &x)
      && (parts[1] == NULL
          || (x < self->width && parse_number (g_strstrip (parts[1]), G_MAXINT32 / self->width, &y)));

  *index = (guint32) (y * self->width + x);
  return ok
         || ms_fail (error, MS_ERROR_USAGE,
                     _ ("“%s” is neither the index of a tile nor x.y in a grid of %u × %u"), text,
                     self->width, self->height);
}

static gboolean
parse_cycles (MsTileView *self, const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", 2);
  gboolean ok =
      parts[0] != NULL && (*parts[0] == '\0' || parse_number (parts[0], G_MAXINT64 - 1, &self->from));

  if (ok && parts[1] == NULL)
    self->until = self->from + 1;
  else if (ok && *parts[1] != '\0')
    ok = parse_number (parts[1], G_MAXINT64, &self->until);
  return ok || ms_fail (error, MS_ERROR_USAGE, _ ("--cycles takes A:B, A:, :B or A, not “%s”"), text);
}

MsTileView *
ms_tile_view_new (const MsCerebras *run, const MsOptions *options, GError **error)
{
  g_autoptr (MsTileView) self = g_new0 (MsTileView, 1);
  const char *tiles = ms_options_get (options, &ms_option_tiles),
             *cycles = ms_options_get (options, &ms_option_cycles);
  g_auto (GStrv) words = g_strsplit (tiles != NULL ? tiles : "", ",", -1);
  gboolean all = ms_options_get (options, &ms_option_all_channels) != NULL;
  guint32 index;

  self->until = G_MAXINT64;
  self->bin = MIN (ms_options_get_count (options, &ms_option_bin_cycles), MS_MAX_CYCLE);
  if (self->bin < 1)
    {
      ms_fail (error, MS_ERROR_USAGE, _ ("--bin-cycles must be at least 1"));
      return NULL;
    }
  if (cycles != NULL && !parse_cycles (self, cycles, error))
    return NULL;
  for (char **word = words; *word != NULL; word++)
    {
      if (!ms_cerebras_parse_tile (run, *word, &index, error))
        return NULL;
      ms_id_map_number (&self->tiles, index);
    }
  for (int show = 0; show < MS_N_SHOWS; show++)
    self->shows[show] = show < MS_SHOW_ROUTER ? ms_options_get (options, &ms_options_hide[show]) == NULL
                                              : ms_options_get (options, &ms_options_show[show]) != NULL
                                                    || (all && show != MS_SHOW_RAW_BACKPRESSURE);
  return g_steal_pointer (&self);
}

void
ms_tile_view_free (MsTileView *self)
{
  ms_id_map_clear (&self->tiles);
  g_free (self);
}

static gpointer
build_view (MsRun *run, guint index, MsJob *job, GError **error)
{
  return ms_tile_view_new (run->records, run->options, error);
}

const MsTileView *
ms_cerebras_get_view (MsRun *run, GError **error)
{
  static const MsDerivation kind = { build_view, (GDestroyNotify) ms_tile_view_free };

  return ms_run_derive (run, &kind, 0, NULL, error);
}
