#include "model/formats/stacks/ms-frame-kinds.h"

#define SUFFIX_LENGTH (sizeof "_[k]" - 1)

static const struct
{
  const char *text;
  MsColor color;
} suffixes[] = {
  { "_[k]", 0xe0954a }, /* kernel */
  { "_[j]", 0x62b96b }, /* compiled just in time */
  { "_[i]", 0x55bdbd }, /* inlined */
  { "_[w]", 0x7f8fe0 }, /* waker */
};

MsPolymlKind
ms_polyml_classify (const char *name)
{
  static const char *const phases[] = { "Common data sharing",
                                        "Exporting",
                                        "Saving state",
                                        "Loading saved state",
                                        "Profiling",
                                        "Setting signal handler",
                                        "Cygwin spawn",
                                        "Storing module",
                                        "Loading module",
                                        "Releasing module",
                                        NULL };

  if (g_str_has_prefix (name, "GARBAGE COLLECTION"))
    return MS_POLYML_GC;
  if (g_str_has_prefix (name, "RTS: "))
    return MS_POLYML_RTS;
  if (strcmp (name, "UNKNOWN") == 0 || g_str_has_prefix (name, "UNATTRIBUTED"))
    return MS_POLYML_UNATTRIBUTED;
  return g_strv_contains (phases, name) ? MS_POLYML_PHASE : MS_POLYML_OTHER;
}

/* Returns the index of @name's suffix, or -1. */
static int
find_suffix (const char *name)
{
  gsize length = strlen (name);

  for (int i = 0; length > SUFFIX_LENGTH && i < (int) G_N_ELEMENTS (suffixes); i++)
    if (strcmp (name + length - SUFFIX_LENGTH, suffixes[i].text) == 0)
      return i;
  return -1;
}

static gsize
measure_name (const char *name)
{
  return strlen (name) - (find_suffix (name) >= 0 ? SUFFIX_LENGTH : 0);
}

static gboolean
color_by_suffix (const char *name, MsColor *color)
{
  int suffix = find_suffix (name);

  if (suffix < 0)
    {
      *color = MS_COLOR_NEUTRAL;
      return strcmp (name, "-") == 0 || strcmp (name, "--") == 0;
    }
  /* A lightness of its own tells a frame from its neighbours of the same kind. */
  *color = ms_color_mix (suffixes[suffix].color, 0xffffff, ms_hash_bytes (name, strlen (name)) % 64);
  return TRUE;
}

static gboolean
color_by_polyml_kind (const char *name, MsColor *color)
{
  static const MsColor colors[] = { [MS_POLYML_GC] = 0xe0665c,
                                    [MS_POLYML_RTS] = 0xe8a050,
                                    [MS_POLYML_UNATTRIBUTED] = MS_COLOR_NEUTRAL,
                                    [MS_POLYML_PHASE] = 0xe0c85a };
  MsPolymlKind kind = ms_polyml_classify (name);

  if (kind == MS_POLYML_OTHER)
    return color_by_suffix (name, color);
  *color = colors[kind];
  return TRUE;
}

const MsFrameStyle ms_frame_style_suffixes = { color_by_suffix, measure_name };
const MsFrameStyle ms_frame_style_polyml = { color_by_polyml_kind, measure_name };
