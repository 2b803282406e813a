#include "model/formats/perfetto/ms-packets.h"

#include "model/core/ms-parallel.h"
#include "model/formats/perfetto/ms-perfetto.h"
#include "model/io/ms-expansion.h"
#include "model/io/ms-input.h"

#include <zstd.h>

#define PACKET_TAG 0x0a /* field 1, with a length */
#define MAX_VARINT_LENGTH 10
#define READ_SIZE (128 << 10)
#define MAX_PACKET_SIZE (256 << 20)
#define MAX_EXPANDED_SIZE (64 << 20)

/* How much of a file tells whether it is a trace. */
#define N_TESTED_PACKETS 4
#define N_TESTED_BYTES 4096

typedef enum
{
  FRAME_WHOLE,
  FRAME_PARTIAL,
  FRAME_DAMAGED
} Frame;

/* Finds the packet that @bytes begin with: it is @size bytes, after a header of @start. @size is 0 if the
 * header is partial too. */
static inline Frame
find_packet (const guint8 *bytes, gsize length, gsize *start, guint64 *size)
{
  guint64 value = 0;

  *size = 0;
  if (length > 0 && bytes[0] != PACKET_TAG)
    return FRAME_DAMAGED;
  for (gsize at = 1; at < length; at++)
    {
      if (at > MAX_VARINT_LENGTH)
        return FRAME_DAMAGED;
      value |= (guint64) (bytes[at] & 0x7f) << (7 * (at - 1));
      if (bytes[at] < 0x80)
        {
          *start = at + 1;
          *size = value;
          return value <= length - *start ? FRAME_WHOLE : FRAME_PARTIAL;
        }
    }
  return FRAME_PARTIAL;
}

gboolean
ms_perfetto_recognise (const guint8 *head, gsize length, gboolean is_whole)
{
  g_autoptr (MsArena) arena = ms_arena_new ();
  gboolean is_text = TRUE;
  gsize start = 0;
  guint64 size;

  for (gsize i = 0; i < MIN (length, N_TESTED_BYTES); i++)
    is_text &= head[i] >= ' ' || head[i] == '\t' || head[i] == '\n' || head[i] == '\r' || head[i] == '\x1b';
  for (gsize i = 0, at = 0; !is_text && i < N_TESTED_PACKETS; i++, at += start + size)
    {
      Frame frame = find_packet (head + at, length - at, &start, &size);

      /* A first packet may well be longer than the head. */
      if (frame != FRAME_WHOLE)
        return frame == FRAME_PARTIAL && (i > 0 || !is_whole);
      if (ms_pb__packet__unpack (&arena->allocator, size, head + at + start) == NULL)
        return FALSE;
    }
  return !is_text;
}

/* Makes room after the first @used bytes of the expansion. */
static gboolean
make_room (GByteArray *expanded, gsize used, GError **error)
{
  if (used >= MAX_EXPANDED_SIZE)
    return ms_fail (error, MS_ERROR_LIMIT, _ ("a compressed packet holds more than the limit of %d MiB"),
                    MAX_EXPANDED_SIZE >> 20);
  g_byte_array_set_size (expanded, (guint) used + READ_SIZE);
  return TRUE;
}

static gboolean
fail_to_expand (const char *method, const char *cause, GError **error)
{
  return ms_fail (error, MS_ERROR_MALFORMED, _ ("a packet’s %s data is damaged: %s"), method, cause);
}

static gboolean
expand_zlib (ProtobufCBinaryData packed, GByteArray *expanded, GError **error)
{
  g_autoptr (GZlibDecompressor) inflater = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  g_autoptr (GError) failure = NULL;
  gsize n_read = 0, n_made = 0;

  for (GConverterResult result = G_CONVERTER_CONVERTED; result != G_CONVERTER_FINISHED;)
    {
      gsize used, made;

      if (!make_room (expanded, n_made, error))
        return FALSE;
      result = g_converter_convert (G_CONVERTER (inflater), packed.data + n_read, packed.len - n_read,
                                    expanded->data + n_made, READ_SIZE, G_CONVERTER_INPUT_AT_END, &used,
                                    &made, &failure);
      if (result == G_CONVERTER_ERROR)
        return fail_to_expand ("zlib", failure->message, error);
      n_read += used;
      n_made += made;
    }
  g_byte_array_set_size (expanded, (guint) n_made);
  return TRUE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZSTD_DCtx, ZSTD_freeDCtx)

static gboolean
expand_zstd (ProtobufCBinaryData packed, GByteArray *expanded, GError **error)
{
  g_autoptr (ZSTD_DCtx) context = ZSTD_createDCtx ();
  ZSTD_inBuffer in = { packed.data, packed.len, 0 };
  ZSTD_outBuffer out = { 0 };

  for (size_t wanted = 1; wanted > 0 || in.pos < in.size;)
    {
      if (!make_room (expanded, out.pos, error))
        return FALSE;
      out = (ZSTD_outBuffer){ expanded->data, expanded->len, out.pos };
      wanted = ZSTD_decompressStream (context, &out, &in);
      if (ZSTD_isError (wanted))
        return fail_to_expand ("zstd", ZSTD_getErrorName (wanted), error);
      if (wanted > 0 && in.pos == in.size && out.pos < out.size)
        return fail_to_expand ("zstd", _ ("it stops short"), error);
    }
  g_byte_array_set_size (expanded, (guint) out.pos);
  return TRUE;
}

/* Packets that are yet to be unpacked. */
typedef struct
{
  GByteArray *bytes;
  gsize start;
} Queue;

typedef struct
{
  const MsPb__Packet *packet;
  gsize size;
} Unpacked;

typedef struct
{
  MsArena *arena;
  GArray *packets; /* Unpacked */
} Batch;

/* One batch is unpacked while the one before is used. */
typedef struct
{
  MsInput *input;
  MsJob *job;
  Queue file, expanded; /* the latter holds the contents of a compressed packet, and comes first */
  guint64 n_dropped;    /* bytes of the file before its queue */
  guint64 offset;       /* of the file's packet that is in hand */
  guint64 n_expanded;   /* bytes, from all compressed packets */
  gboolean is_ended, is_truncated;
  GError *error;
  Batch unpacking, unpacked;

  MsPacketFunc func;
  gpointer data;
  MsArena *scratch;
  gboolean is_stopped;
} Reader;

/* The queue grows with what has been read, never with what a length claims. */
static void
read_more (Reader *self)
{
  GByteArray *bytes = self->file.start > 0
                          ? g_byte_array_remove_range (self->file.bytes, 0, (guint) self->file.start)
                          : self->file.bytes;
  guint kept = bytes->len;
  gssize count = ms_input_read (self->input, g_byte_array_set_size (bytes, kept + READ_SIZE)->data + kept,
                                READ_SIZE, &self->error);

  g_byte_array_set_size (bytes, kept + (guint) MAX (count, 0));
  self->n_dropped += self->file.start;
  self->file.start = 0;
  self->is_ended = count <= 0;
  self->is_truncated = count == 0 ? kept > 0 : g_error_matches (self->error, MS_ERROR, MS_ERROR_TRUNCATED);
  if (self->is_truncated)
    g_clear_error (&self->error);
}

static gboolean
expand (Reader *self, const MsPb__Packet *packet, GError **error)
{
  self->expanded.start = 0;
  if (!ms_job_check (self->job, error)
      || !(packet->zlib_packets.len > 0 ? expand_zlib (packet->zlib_packets, self->expanded.bytes, error)
                                        : expand_zstd (packet->zstd_packets, self->expanded.bytes, error)))
    return FALSE;
  self->n_expanded += self->expanded.bytes->len;

  /* The file may itself be in gzip. */
  return ms_check_expansion (MIN (self->n_dropped + self->file.start, ms_input_get_size (self->input)),
                             self->n_expanded, error);
}

/* Unpacks one packet, or else reads more. */
static gboolean
step (Reader *self, Batch *batch, GError **error)
{
  gboolean is_inside = self->expanded.start < self->expanded.bytes->len;
  Queue *queue = is_inside ? &self->expanded : &self->file;
  gsize start = 0, length = queue->bytes->len - queue->start;
  guint64 size = 0;
  Frame frame =
      length > 0 ? find_packet (queue->bytes->data + queue->start, length, &start, &size) : FRAME_PARTIAL;

  if (!is_inside)
    self->offset = self->n_dropped + queue->start;
  if (frame == FRAME_DAMAGED)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("damaged protobuf: expected the start of a packet"));
  if (frame == FRAME_PARTIAL)
    {
      if (is_inside)
        return ms_fail (error, MS_ERROR_MALFORMED, _ ("the contents of a compressed packet stop short"));
      if (length > MAX_PACKET_SIZE)
        return ms_fail (error, MS_ERROR_LIMIT, _ ("a packet is longer than the limit of %d MiB"),
                        MAX_PACKET_SIZE >> 20);
      read_more (self);
      return TRUE;
    }

  Unpacked unpacked = {
    ms_pb__packet__unpack (&batch->arena->allocator, size, queue->bytes->data + queue->start + start), size
  };

  queue->start += start + size;
  if (unpacked.packet == NULL)
    return batch->arena->is_exhausted
               ? ms_fail (error, MS_ERROR_LIMIT,
                          _ ("a packet has more fields than can be unpacked within the limit on memory"))
               : ms_fail (error, MS_ERROR_MALFORMED,
                          _ ("damaged protobuf: a packet’s fields cannot be parsed"));
  if (unpacked.packet->zlib_packets.len > 0 || unpacked.packet->zstd_packets.len > 0)
    return is_inside ? ms_fail (error, MS_ERROR_LIMIT,
                                _ ("a compressed packet holds another, which is not supported"))
                     : expand (self, unpacked.packet, error);
  g_array_append_val (batch->packets, unpacked);
  return TRUE;
}

static void
unpack_batch (Reader *self, Batch *batch)
{
  GError *failure = NULL;

  ms_arena_reset (batch->arena);
  g_array_set_size (batch->packets, 0);
  while (!self->is_ended && !ms_arena_is_nearly_full (batch->arena))
    if (!step (self, batch, &failure))
      {
        /* Translators: the start of an error message: a file name and a place in the file. */
        g_propagate_prefixed_error (&self->error, failure, _ ("%s: byte offset %llu: "),
                                    ms_input_get_path (self->input), (unsigned long long) self->offset);
        self->is_ended = TRUE;
      }
}

static void
run_stage (guint stage, gpointer data)
{
  Reader *self = data;

  if (stage == 0)
    {
      unpack_batch (self, &self->unpacking);
      return;
    }

  /* Copies, so that this loop does not wait on memory that the other stage is writing. */
  MsPacketFunc func = self->func;
  gpointer func_data = self->data;
  MsArena *scratch = self->scratch;
  const Unpacked *all = (const Unpacked *) self->unpacked.packets->data;
  gboolean goes_on = TRUE;

  for (guint i = 0, count = self->unpacked.packets->len; i < count && goes_on; i++)
    {
      ms_arena_reset (scratch);
      goes_on = func (all[i].packet, scratch, all[i].size, func_data);
    }
  self->is_stopped = !goes_on;
}

gboolean
ms_packets_read (const char *path,
                 MsPacketFunc func,
                 gpointer data,
                 gboolean *truncated,
                 MsJob *job,
                 GError **error)
{
  g_autoptr (MsInput) input = ms_input_open (path, MS_INPUT_BINARY, job, error);

  if (input == NULL)
    return FALSE;

  g_autoptr (GByteArray) file = g_byte_array_new ();
  g_autoptr (GByteArray) expanded = g_byte_array_new ();
  g_autoptr (MsArena) scratch = ms_arena_new ();
  Reader reader = {
    input,
    job,
    { file },
    { expanded },
    .unpacking = { ms_arena_new (), ms_array_new (Unpacked) },
    .unpacked = { ms_arena_new (), ms_array_new (Unpacked) },
    .func = func,
    .data = data,
    .scratch = scratch,
  };

  do
    {
      Batch spent = reader.unpacked;

      ms_parallel_for (2, run_stage, &reader);
      reader.unpacked = reader.unpacking;
      reader.unpacking = spent;
    }
  while (reader.error == NULL && !reader.is_stopped
         && (!reader.is_ended || reader.unpacked.packets->len > 0));
  ms_arena_free (reader.unpacking.arena);
  ms_arena_free (reader.unpacked.arena);
  g_array_unref (reader.unpacking.packets);
  g_array_unref (reader.unpacked.packets);
  *truncated = reader.is_truncated;
  if (reader.error != NULL)
    g_propagate_error (error, reader.error);
  return reader.error == NULL;
}
