/* Annotations as JSON text. They are converted at once, because the texts that they refer to by id do not
 * last. */

#include "model/core/ms-text.h"
#include "model/formats/perfetto/ms-perfetto-private.h"
#include "model/io/ms-json-writer.h"

#include <math.h>

/* Annotations that are nested deeper are cut off, which also bounds the recursion here. */
#define MAX_DEPTH 32

/* A short annotation can name a long text again and again, so all args together may be only so much larger
 * than the packets. */
#define MAX_GROWTH 64
#define FREE_BYTES (16 << 20)

#define CUT_OFF "\"…\""

typedef struct
{
  MsPerfettoReader *reader;
  const MsSequence *sequence;
  MsArena *arena;
  GString *out;
  gsize max_length;
  gboolean is_cut;
} Writer;

static void
append_interned (Writer *self, MsInternTable table, guint64 id)
{
  guint32 text = ms_sequence_lookup (self->sequence, table, id);
  const MsStringPool *quoted = self->reader->quoted;

  if (text == MS_NONE)
    g_string_append (self->out, "\"(unnamed)\"");
  else if (self->out->len + ms_string_pool_get_length (quoted, text) <= self->max_length)
    ms_append_bytes (self->out, ms_string_pool_get (quoted, text), ms_string_pool_get_length (quoted, text));
  else
    {
      self->is_cut = TRUE;
      g_string_append (self->out, CUT_OFF);
    }
}

/* Text that is not the JSON that it claims to be is kept as a string. */
static void
append_json (GString *out, MsText text)
{
  g_autoptr (MsJson) json = ms_json_new_for_text (text.length > 0 ? text.text : "", text.length);
  MsText value;

  json->loose = TRUE;
  if (ms_json_read_raw (json, &value) && ms_json_finish (json, NULL))
    g_string_append_len (out, value.text, (gssize) value.length);
  else
    ms_json_append_text (out, text);
}

static void
append_real (GString *out, double value)
{
  if (isfinite (value))
    ms_append_real (out, value);
  else
    g_string_append (out, isnan (value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
}

static void
append_annotation (Writer *self, const MsPb__Annotation *annotation, gboolean has_name, guint depth);

static void
append_nested (Writer *self, const ProtobufCBinaryData *packed, gsize count, gboolean is_object, guint depth)
{
  gsize start = self->out->len;

  g_string_append_c (self->out, is_object ? '{' : '[');
  for (gsize i = 0; i < count; i++)
    {
      const MsPb__Annotation *inner =
          depth < MAX_DEPTH
              ? ms_pb__annotation__unpack (&self->arena->allocator, packed[i].len, packed[i].data)
              : NULL;

      if (inner == NULL)
        {
          self->is_cut = TRUE;
          g_string_append (g_string_truncate (self->out, start), CUT_OFF);
          return;
        }
      if (i > 0)
        g_string_append_c (self->out, ',');
      append_annotation (self, inner, is_object, depth + 1);
    }
  g_string_append_c (self->out, is_object ? '}' : ']');
}

static void
append_annotation (Writer *self, const MsPb__Annotation *annotation, gboolean has_name, guint depth)
{
  GString *out = self->out;

  if (has_name && annotation->has_name)
    ms_json_append_text (out, ms_text_from_bytes (annotation->name));
  else if (has_name)
    append_interned (self, MS_TABLE_ANNOTATION_NAMES, annotation->name_id);
  if (has_name)
    g_string_append_c (out, ':');

  if (annotation->value_case == MS_PB__ANNOTATION__VALUE_SIGNED_VALUE)
    ms_append_int (out, annotation->signed_value);
  else if (annotation->value_case == MS_PB__ANNOTATION__VALUE_UNSIGNED_VALUE)
    ms_append_uint (out, annotation->unsigned_value);
  else if (annotation->value_case == MS_PB__ANNOTATION__VALUE_BOOL_VALUE)
    g_string_append (out, annotation->bool_value ? "true" : "false");
  else if (annotation->value_case == MS_PB__ANNOTATION__VALUE_REAL_VALUE)
    append_real (out, annotation->real_value);
  else if (annotation->value_case == MS_PB__ANNOTATION__VALUE_STRING_VALUE)
    ms_json_append_text (out, ms_text_from_bytes (annotation->string_value));
  else if (annotation->value_case == MS_PB__ANNOTATION__VALUE_STRING_ID)
    append_interned (self, MS_TABLE_ANNOTATION_STRINGS, annotation->string_id);
  else if (annotation->value_case == MS_PB__ANNOTATION__VALUE_POINTER_VALUE)
    g_string_append_printf (out, "\"0x%llx\"", (unsigned long long) annotation->pointer_value);
  else if (annotation->value_case == MS_PB__ANNOTATION__VALUE_JSON_VALUE)
    append_json (out, ms_text_from_bytes (annotation->json_value));
  else if (annotation->n_members > 0)
    append_nested (self, annotation->members, annotation->n_members, TRUE, depth);
  else if (annotation->n_elements > 0)
    append_nested (self, annotation->elements, annotation->n_elements, FALSE, depth);
  else
    g_string_append (out, "null");
}

guint32
ms_perfetto_keep_args (MsPerfettoReader *self,
                       const MsSequence *sequence,
                       const MsPb__Event *event,
                       MsArena *arena)
{
  if (event->n_annotations == 0)
    return MS_TRACE_NO_ARGS;

  guint64 allowed = FREE_BYTES + MAX_GROWTH * self->n_bytes;
  Writer writer = { self, sequence, arena, g_string_truncate (self->scratch, 0),
                    MIN (allowed - MIN (allowed, self->n_args_bytes), MS_JSON_MAX_TOKEN) };

  append_nested (&writer, event->annotations, event->n_annotations, TRUE, 0);
  self->n_args_bytes += writer.out->len;
  self->trace->counts.dropped_args += writer.is_cut;
  return ms_trace_builder_keep_args (self->builder, (MsText){ writer.out->str, writer.out->len });
}
