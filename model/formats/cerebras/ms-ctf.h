/* The subset of CTF 1.8 that barectf writes: a schema in text, and streams of packets laid out by it. */

#pragma once

#include "model/core/ms-id-map.h"
#include "model/core/ms-job.h"

typedef struct
{
  const char *name;
  guint8 size, align; /* bytes; a string has size 0 */
  guint8 is_signed;
  gsize offset; /* from the start of its struct */
} MsCtfField;

typedef struct
{
  MsCtfField *fields;
  guint32 n_fields;
  guint32 n_fixed; /* the fields before the first string, which are the same in every record */
  gsize align, fixed_size;
} MsCtfStruct;

typedef struct
{
  const char *name;
  MsCtfStruct payload;
} MsCtfEvent;

typedef struct
{
  MsCtfStruct packet_header, packet_context, event_header;
  guint32 magic, packet_size, content_size, discarded, id, timestamp; /* fields of those three */
  GArray *events;                                                     /* MsCtfEvent */
  MsIdMap event_of;                                                   /* by id */
  GStringChunk *text;
} MsCtfSchema;

/* Errors name the file and the line. */
MsCtfSchema *ms_ctf_schema_read (const char *path, GError **error);
void ms_ctf_schema_free (MsCtfSchema *self);

/* Returns MS_NONE unless there is a field of that name and kind. */
guint32 ms_ctf_struct_find (const MsCtfStruct *self, const char *name, gboolean is_string);

/* A struct in a packet. Eight bytes can be read at each field. */
typedef struct
{
  const guint8 *start;
  const MsCtfField *fields;
} MsCtfValues;

/* A signed field is sign-extended, and the field MS_NONE is 0. */
static inline guint64
ms_ctf_get (MsCtfValues values, guint32 index)
{
  if (index == MS_NONE)
    return 0;

  const MsCtfField *field = &values.fields[index];
  guint shift = (64 - 8u * field->size) & 63;
  guint64 bits;

  memcpy (&bits, values.start + field->offset, sizeof bits);
  bits = GUINT64_FROM_LE (bits) << shift;
  return field->is_signed ? (guint64) ((gint64) bits >> shift) : bits >> shift;
}

static inline const char *
ms_ctf_get_string (MsCtfValues values, guint32 index)
{
  return (const char *) values.start + values.fields[index].offset;
}

typedef struct
{
  guint64 packets, skipped_bytes, discarded_events;
} MsCtfTotals;

/* @event is an index in the schema's events. The values are good only during the call. */
typedef void (*MsCtfVisitor) (guint32 event, MsCtfValues header, MsCtfValues payload, gpointer data);

/* Visits each record of a stream. Damage is skipped and counted; only a failure to read is an error. */
gboolean ms_ctf_decode (const MsCtfSchema *schema,
                        const char *path,
                        MsCtfVisitor visit,
                        gpointer data,
                        MsCtfTotals *totals,
                        MsJob *job,
                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsCtfSchema, ms_ctf_schema_free)
