#include "model/formats/perfetto/ms-packets.h"

#include "model/formats/perfetto/ms-perfetto.h"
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

typedef struct
{
  MsPacketFunc func;
  gpointer data;
  MsArena *arena;
  GByteArray *expanded; /* the contents of a compressed packet */
  gboolean is_inside;   /* one of them */
  gboolean is_stopped;
  MsJob *job;
} Reader;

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

static gboolean
take_packets (Reader *self, const guint8 *bytes, gsize length, gsize *n_taken, GError **error);

/* Recurses once at most. */
static gboolean
take_compressed (Reader *self, const MsPb__Packet *packet, GError **error)
{
  gsize n_taken;

  if (self->is_inside)
    return ms_fail (error, MS_ERROR_LIMIT, _ ("a compressed packet holds another, which is not supported"));
  if (!ms_job_check (self->job, error)
      || !(packet->zlib_packets.len > 0 ? expand_zlib (packet->zlib_packets, self->expanded, error)
                                        : expand_zstd (packet->zstd_packets, self->expanded, error)))
    return FALSE;
  self->is_inside = TRUE;
  if (!take_packets (self, self->expanded->data, self->expanded->len, &n_taken, error))
    return FALSE;
  self->is_inside = FALSE;
  return n_taken == self->expanded->len || self->is_stopped
         || ms_fail (error, MS_ERROR_MALFORMED, _ ("the contents of a compressed packet stop short"));
}

/* Takes the whole packets that @bytes begin with. On failure @n_taken is the offset of the one at fault. */
static gboolean
take_packets (Reader *self, const guint8 *bytes, gsize length, gsize *n_taken, GError **error)
{
  gsize start = 0;
  guint64 size;

  for (*n_taken = 0; !self->is_stopped; *n_taken += start + size)
    {
      Frame frame = find_packet (bytes + *n_taken, length - *n_taken, &start, &size);

      if (frame == FRAME_DAMAGED)
        return ms_fail (error, MS_ERROR_MALFORMED, _ ("damaged protobuf: expected the start of a packet"));
      if (frame == FRAME_PARTIAL)
        return TRUE;
      ms_arena_reset (self->arena);

      const MsPb__Packet *packet =
          ms_pb__packet__unpack (&self->arena->allocator, size, bytes + *n_taken + start);

      if (packet == NULL)
        return self->arena->is_exhausted
                   ? ms_fail (error, MS_ERROR_LIMIT,
                              _ ("a packet has more fields than can be unpacked within the limit on memory"))
                   : ms_fail (error, MS_ERROR_MALFORMED,
                              _ ("damaged protobuf: a packet’s fields cannot be parsed"));
      if (packet->zlib_packets.len == 0 && packet->zstd_packets.len == 0)
        self->is_stopped = !self->func (packet, self->arena, size, self->data);
      else if (!take_compressed (self, packet, error))
        return FALSE;
    }
  return TRUE;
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
  g_autoptr (MsArena) arena = ms_arena_new ();
  g_autoptr (GByteArray) buffer = g_byte_array_new ();
  g_autoptr (GByteArray) expanded = g_byte_array_new ();
  g_autoptr (GError) failure = NULL;
  Reader reader = { func, data, arena, expanded, .job = job };
  guint64 offset = 0;
  gsize kept = 0, n_taken = 0;

  if (input == NULL)
    return FALSE;
  for (; !reader.is_stopped; offset += n_taken)
    {
      /* The buffer grows with what has been read, never with what a length claims. */
      gssize count = ms_input_read (
          input, g_byte_array_set_size (buffer, (guint) kept + READ_SIZE)->data + kept, READ_SIZE, &failure);

      if (count <= 0)
        break;
      kept += (gsize) count;
      if (!take_packets (&reader, buffer->data, kept, &n_taken, error)
          || (kept - n_taken > MAX_PACKET_SIZE
              && !ms_fail (error, MS_ERROR_LIMIT, _ ("a packet is longer than the limit of %d MiB"),
                           MAX_PACKET_SIZE >> 20)))
        {
          /* Translators: the start of an error message: a file name and a place in the file. */
          g_prefix_error (error, _ ("%s: byte offset %llu: "), path, (unsigned long long) offset + n_taken);
          return FALSE;
        }
      kept -= n_taken;
      if (n_taken > 0)
        memmove (buffer->data, buffer->data + n_taken, kept);
    }
  *truncated = kept > 0 || failure != NULL;
  if (failure == NULL || g_error_matches (failure, MS_ERROR, MS_ERROR_TRUNCATED))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
