/* The types of a tensor's elements, which are little-endian and need no alignment. */

#pragma once

#include "model/core/ms-base.h"

typedef enum
{
  MS_DTYPE_FLOAT32,
  MS_DTYPE_FLOAT16,
  MS_DTYPE_BFLOAT16,
  MS_DTYPE_INT8,
  MS_DTYPE_INT16,
  MS_DTYPE_INT32,
  MS_DTYPE_INT64,
  MS_DTYPE_UINT8,
  MS_DTYPE_UINT16,
  MS_DTYPE_UINT32,
  MS_DTYPE_UINT64,
  MS_DTYPE_BOOL,
  MS_DTYPE_FP8E4M3FN,
  MS_DTYPE_FP8E8M0,
  MS_DTYPE_FP4E2M1,
  MS_DTYPE_UNKNOWN, /* bytes without a value */
} MsDtype;

#define MS_DTYPE_MAX_SIZE 8

typedef enum
{
  MS_NOTATION_SHORT, /* the digits of the text export, with 8- and 4-bit reals decoded */
  MS_NOTATION_FULL,
  MS_NOTATION_HEX,
  MS_NOTATION_EXPORT,
} MsNotation;

/* @name is in upper case. */
MsDtype ms_dtype_from_name (const char *name);
guint ms_dtype_get_size (MsDtype self);

/* Whether it has a NaN. */
gboolean ms_dtype_can_be_nan (MsDtype self);

/* The number of values in one element. */
static inline guint
ms_dtype_get_packing (MsDtype self)
{
  return self == MS_DTYPE_FP4E2M1 ? 2 : 1;
}

/* Gives the values of @count elements. An unknown type gives its bytes. */
void ms_dtype_decode (MsDtype self, const guint8 *bytes, gsize count, double *values);

/* This ignores the locale. Every NaN is "nan". */
void ms_dtype_append (MsDtype self, const guint8 *element, MsNotation notation, GString *out);
