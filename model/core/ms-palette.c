#include "model/core/ms-palette.h"

#include "model/core/ms-id-map.h"
#include "model/core/ms-string-pool.h"

#include <math.h>

gsize
ms_name_get_family_length (const char *name)
{
  gsize length = strlen (name);

  if (g_str_has_suffix (name, "_aic") || g_str_has_suffix (name, "_aiv"))
    length -= strlen ("_aic");

  gsize stem = length;

  while (stem > 0 && g_ascii_isdigit (name[stem - 1]))
    stem--;
  return stem > 0 && stem < length && name[stem - 1] == '_' ? stem - 1 : length;
}

static guint
encode_channel (double linear)
{
  linear = CLAMP (linear, 0, 1);
  return (guint) lround (255
                         * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055));
}

/* Oklch spaces hues evenly to the eye and holds lightness constant across them. */
static MsColor
from_oklch (double lightness, double chroma, double degrees)
{
  double a = chroma * cos (degrees * G_PI / 180), b = chroma * sin (degrees * G_PI / 180);
  double l = pow (lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow (lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow (lightness - 0.0894841775 * a - 1.2914855480 * b, 3);

  return encode_channel (4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16
         | encode_channel (-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8
         | encode_channel (-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

#define N_HUES 12
#define N_TONES 3
#define N_SHADES 4

/* Chosen so that kernels that usually run side by side, such as gate_proj and up_proj, are far apart in hue.
 */
#define SALT 37783

MsColor
ms_color_for_name (const char *name)
{
  /* Few and well apart: two names are better the same colour than nearly the same. */
  static const struct
  {
    double degrees, chroma;
  } hues[N_HUES] = {
    { 55, 0.055 }, { 88, 0.085 },  { 118, 0.115 }, { 145, 0.125 }, { 172, 0.10 },  { 198, 0.095 },
    { 228, 0.10 }, { 254, 0.115 }, { 278, 0.125 }, { 302, 0.12 },  { 328, 0.105 }, { 355, 0.095 },
  };
  static const double tones[N_TONES] = { 0.56, 0.645, 0.73 };
  static MsColor colors[N_HUES * N_TONES][N_SHADES];
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      for (guint i = 0; i < N_HUES * N_TONES; i++)
        for (guint shade = 0; shade < N_SHADES; shade++)
          colors[i][shade] = from_oklch (tones[i / N_HUES] + 0.018 * shade, hues[i % N_HUES].chroma,
                                         hues[i % N_HUES].degrees);
      g_once_init_leave (&ready, 1);
    }

  gsize length = strlen (name), family = ms_name_get_family_length (name);

  return colors[ms_hash_mix (ms_hash_bytes (name, family) + SALT) % G_N_ELEMENTS (colors)]
               [family == length ? 0 : ms_hash_bytes (name, length) % N_SHADES];
}

MsColor
ms_color_for_text (MsColor background)
{
  guint luma = 54 * (background >> 16 & 0xff) + 183 * (background >> 8 & 0xff) + 19 * (background & 0xff);

  return luma > 146 * 256 ? 0x1c1c20 : 0xffffff;
}

MsColor
ms_color_for_heat (double share)
{
  static const MsColor stops[] = { 0xe8f1fa, 0x9ec5e8, 0x5b87c8, 0x5a3f9e };
  double at = CLAMP (share, 0, 0.999) * (G_N_ELEMENTS (stops) - 1);

  return ms_color_mix (stops[(int) at], stops[(int) at + 1], (guint) (256 * (at - floor (at))));
}
