#include "model/core/ms-dtype.h"

#include "model/core/ms-text.h"

#include <math.h>

#define FLOAT_DIGITS 9 /* enough to tell any two binary32 apart */

static const struct
{
  const char *name;
  guint8 size;
  guint8 digits; /* 0 unless it is a real */
} types[] = {
  { "FLOAT32", 4, 6 },   { "FLOAT16", 2, 4 }, { "BFLOAT16", 2, 3 }, { "INT8", 1 },
  { "INT16", 2 },        { "INT32", 4 },      { "INT64", 8 },       { "UINT8", 1 },
  { "UINT16", 2 },       { "UINT32", 4 },     { "UINT64", 8 },      { "BOOL", 1 },
  { "FP8E4M3FN", 1, 4 }, { "FP8E8M0", 1, 4 }, { "FP4E2M1", 1, 2 },  { NULL, 1 },
};

MsDtype
ms_dtype_from_name (const char *name)
{
  MsDtype dtype = 0;

  while (dtype < MS_DTYPE_UNKNOWN && strcmp (types[dtype].name, name) != 0)
    dtype++;
  return dtype;
}

guint
ms_dtype_get_size (MsDtype self)
{
  return types[self].size;
}

gboolean
ms_dtype_can_be_nan (MsDtype self)
{
  return types[self].digits > 0 && self != MS_DTYPE_FP4E2M1;
}

static gboolean
is_signed (MsDtype self)
{
  return self >= MS_DTYPE_INT8 && self <= MS_DTYPE_INT64;
}

static inline guint64
load_bits (const guint8 *bytes, gsize size)
{
  guint64 bits = 0;

  memcpy (&bits, bytes, size);
  return GUINT64_FROM_LE (bits);
}

static gint64
extend_sign (guint64 bits, gsize size)
{
  guint64 sign = G_GUINT64_CONSTANT (1) << (8 * size - 1);

  return (gint64) ((bits ^ sign) - sign);
}

static inline double
decode_binary32 (guint64 bits)
{
  guint32 word = (guint32) bits;
  float value;

  memcpy (&value, &word, sizeof value);
  return value;
}

static inline double
decode_binary16 (guint64 bits)
{
  guint64 exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 0
                    ? (double) fraction * 0x1p-24
                    : decode_binary32 ((exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);

  return bits >> 15 ? -size : size;
}

static double
decode_e4m3 (guint8 bits)
{
  int exponent = bits >> 3 & 15, fraction = bits & 7;
  double size = exponent == 0 ? ldexp (fraction, -9) : ldexp (8 + fraction, exponent - 10);

  if ((bits & 0x7f) == 0x7f)
    return NAN;
  return bits >> 7 ? -size : size;
}

static double
decode_e2m1 (guint nibble)
{
  static const double sizes[] = { 0, 0.5, 1, 1.5, 2, 3, 4, 6 };

  return nibble & 8 ? -sizes[nibble & 7] : sizes[nibble & 7];
}

void
ms_dtype_decode (MsDtype self, const guint8 *bytes, gsize count, double *values)
{
  gsize size = types[self].size;

  for (gsize i = 0; i < count; i++, bytes += size)
    switch ((int) self)
      {
      case MS_DTYPE_FLOAT32:
        *values++ = decode_binary32 (load_bits (bytes, 4));
        break;
      case MS_DTYPE_FLOAT16:
        *values++ = decode_binary16 (load_bits (bytes, 2));
        break;
      case MS_DTYPE_BFLOAT16:
        *values++ = decode_binary32 (load_bits (bytes, 2) << 16);
        break;
      case MS_DTYPE_BOOL:
        *values++ = *bytes != 0;
        break;
      case MS_DTYPE_FP8E4M3FN:
        *values++ = decode_e4m3 (*bytes);
        break;
      case MS_DTYPE_FP8E8M0:
        *values++ = *bytes == 255 ? NAN : ldexp (1, *bytes - 127);
        break;
      case MS_DTYPE_FP4E2M1:
        *values++ = decode_e2m1 (*bytes & 15);
        *values++ = decode_e2m1 (*bytes >> 4);
        break;
      default:
        *values++ = is_signed (self) ? (double) extend_sign (load_bits (bytes, size), size)
                                     : (double) load_bits (bytes, size);
      }
}

void
ms_dtype_append (MsDtype self, const guint8 *element, MsNotation notation, GString *out)
{
  guint64 bits = load_bits (element, types[self].size);
  double values[2] = { 0 };

  if (notation == MS_NOTATION_HEX || self == MS_DTYPE_UNKNOWN
      || (notation == MS_NOTATION_EXPORT && self >= MS_DTYPE_FP8E4M3FN))
    g_string_append_printf (out, "0x%0*" G_GINT64_MODIFIER "x", 2 * types[self].size, bits);
  else if (self == MS_DTYPE_BOOL)
    g_string_append (out, bits != 0 ? "True" : "False");
  else if (is_signed (self))
    ms_append_int (out, extend_sign (bits, types[self].size));
  else if (types[self].digits == 0)
    ms_append_uint (out, bits);
  else
    {
      ms_dtype_decode (self, element, 1, values);
      for (guint i = 0; i < ms_dtype_get_packing (self); i++)
        ms_append_digits (i > 0 ? g_string_append_c (out, ' ') : out, values[i],
                          notation == MS_NOTATION_FULL ? FLOAT_DIGITS : types[self].digits);
    }
}
