/* The colours of data, the same in every view, export and run. */

#pragma once

#include "model/core/ms-base.h"

typedef guint32 MsColor; /* 0xRRGGBB */

/* Red to yellow is kept for waiting: no name gets those hues. */
#define MS_COLOR_DATA_WAIT 0xe01b24u
#define MS_COLOR_CORE_WAIT 0xff9438u
#define MS_COLOR_FRONT_GAP 0xf5c211u
#define MS_COLOR_COMPUTE 0x5b87b8u
#define MS_COLOR_NEUTRAL 0x9a9996u

/* In comparisons. */
#define MS_COLOR_GROWN 0xe8423cu
#define MS_COLOR_SHRUNK 0x3d7be0u

/* Names of one family share a hue and differ slightly in lightness. */
MsColor ms_color_for_name (const char *name);

/* Moves @from towards @to by @amount 256ths. */
static inline MsColor
ms_color_mix (MsColor from, MsColor to, guint amount)
{
  guint32 red_blue = (from & 0xff00ff) * (256 - amount) + (to & 0xff00ff) * amount;
  guint32 green = (from & 0xff00) * (256 - amount) + (to & 0xff00) * amount;

  return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

/* Near black or white, whichever reads better on @background. */
MsColor ms_color_for_text (MsColor background);

/* The length of a name's family: the name less one trailing _aic or _aiv, then less one trailing _ and
 * digits. */
gsize ms_name_get_family_length (const char *name);

static inline gboolean
ms_name_is_in_family (const char *name, const char *family, gsize length)
{
  return strncmp (name, family, length) == 0 && ms_name_get_family_length (name) == length;
}

/* From pale at 0 to dark at 1. */
MsColor ms_color_for_heat (double share);
