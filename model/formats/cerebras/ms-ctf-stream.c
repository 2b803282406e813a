/* The packets and records of one CTF stream. */

#include "model/formats/cerebras/ms-ctf.h"
#include "model/io/ms-input.h"

#define MAGIC 0xc1fc1fc1u
#define READ_SIZE (256 << 10)
#define MAX_HEADER_SIZE 4096
#define N_SMALL_IDS 64

enum
{
  PACKET_HEADER,
  PACKET_CONTEXT,
  EVENT_HEADER,
  FIRST_PAYLOAD
};

typedef struct
{
  const MsCtfSchema *schema;
  MsCtfStruct *structs; /* copies, since the offsets after a string change with each record */
  guint32 event_of[N_SMALL_IDS];
  MsInput *input;
  guint8 *buffer;
  gsize capacity, at, filled;
  guint64 left; /* bytes of the file from @at on */
} Stream;

/* Buffers the next @size bytes, or all that are left. A file that has shrunk ends early. */
static gboolean
fill (Stream *self, gsize size, GError **error)
{
  gsize held = self->filled - self->at;

  if (held >= MIN (size, self->left))
    return TRUE;
  if (held > 0)
    memmove (self->buffer, self->buffer + self->at, held);
  if (size + READ_SIZE > self->capacity)
    {
      guint8 *larger = g_try_realloc (self->buffer, size + READ_SIZE + sizeof (guint64));

      if (larger == NULL)
        return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: a packet is too large for the memory"),
                        ms_input_get_path (self->input));
      self->buffer = larger;
      self->capacity = size + READ_SIZE;
    }

  gssize count = ms_input_read_fully (self->input, self->buffer + held, self->capacity - held, error);

  if (count < 0)
    return FALSE;
  self->at = 0;
  self->filled = held + (gsize) count;
  if (self->filled < self->capacity)
    self->left = MIN (self->left, self->filled);
  return TRUE;
}

static inline gsize
align_up (gsize offset, gsize align)
{
  return (offset + align - 1) & ~(align - 1);
}

/* Moves @at past one struct. Returns FALSE if that would pass @end. */
static inline gboolean
pass_struct (MsCtfStruct *layout, const guint8 *packet, gsize *at, gsize end, MsCtfValues *values)
{
  gsize start = align_up (*at, layout->align), next = start + layout->fixed_size;

  for (guint32 i = layout->n_fixed; i < layout->n_fields; i++)
    {
      MsCtfField *field = &layout->fields[i];

      next = align_up (next, field->align);
      field->offset = next - start;
      while (field->size == 0 && next < end && packet[next] != '\0')
        next++;
      next += MAX (field->size, 1);
    }
  if (next > end)
    return FALSE;
  *values = (MsCtfValues){ packet + start, layout->fields };
  *at = next;
  return TRUE;
}

/* In bytes from the start of the packet. */
typedef struct
{
  gsize header, content, size;
  guint64 discarded;
} Packet;

static gboolean
find_good_packet (Stream *self, Packet *out)
{
  const MsCtfSchema *schema = self->schema;
  const guint8 *packet = self->buffer + self->at;
  gsize at = 0, end = MIN (self->left, MAX_HEADER_SIZE);
  MsCtfValues values;

  if (!pass_struct (&self->structs[PACKET_HEADER], packet, &at, end, &values)
      || (guint32) ms_ctf_get (values, schema->magic) != MAGIC
      || !pass_struct (&self->structs[PACKET_CONTEXT], packet, &at, end, &values))
    return FALSE;

  guint64 content = ms_ctf_get (values, schema->content_size),
          size = ms_ctf_get (values, schema->packet_size);

  *out = (Packet){ at, content / 8, size / 8, ms_ctf_get (values, schema->discarded) };
  return (content | size) % 8 == 0 && at <= content / 8 && content <= size && size / 8 <= self->left;
}

/* Returns the bytes of content that could not be read. */
static gsize
visit_records (Stream *self, const Packet *packet, MsCtfVisitor visit, gpointer data)
{
  const guint8 *bytes = self->buffer + self->at;

  for (gsize at = packet->header; at < packet->content;)
    {
      gsize start = at;
      MsCtfValues header, payload;

      if (!pass_struct (&self->structs[EVENT_HEADER], bytes, &at, packet->content, &header))
        return packet->content - start;

      guint64 id = ms_ctf_get (header, self->schema->id);
      guint32 event = id < N_SMALL_IDS ? self->event_of[id] : ms_id_map_lookup (&self->schema->event_of, id);

      if (event == MS_NONE
          || !pass_struct (&self->structs[FIRST_PAYLOAD + event], bytes, &at, packet->content, &payload))
        return packet->content - start;
      visit (event, header, payload, data);
    }
  return 0;
}

static gboolean
visit_packets (Stream *self, MsCtfVisitor visit, gpointer data, MsCtfTotals *totals, GError **error)
{
  while (fill (self, MAX_HEADER_SIZE, error))
    {
      Packet packet;

      if (self->left == 0)
        return TRUE;
      if (!find_good_packet (self, &packet))
        {
          packet.size = 1;
          totals->skipped_bytes++;
        }
      else if (!fill (self, packet.size, error))
        return FALSE;
      else if (packet.size > self->left)
        continue;
      else
        {
          totals->packets++;
          totals->discarded_events = packet.discarded;
          totals->skipped_bytes += visit_records (self, &packet, visit, data);
        }
      self->at += packet.size;
      self->left -= packet.size;
    }
  return FALSE;
}

gboolean
ms_ctf_decode (const MsCtfSchema *schema,
               const char *path,
               MsCtfVisitor visit,
               gpointer data,
               MsCtfTotals *totals,
               MsJob *job,
               GError **error)
{
  g_autoptr (MsInput) input = ms_input_open (path, MS_INPUT_BINARY, job, error);

  if (input == NULL)
    return FALSE;

  guint count = FIRST_PAYLOAD + schema->events->len;
  g_autofree MsCtfStruct *structs = g_new (MsCtfStruct, count);
  const MsCtfStruct headers[] = { schema->packet_header, schema->packet_context, schema->event_header };
  Stream self = { schema, structs, .input = input, .left = ms_input_get_size (input) };

  for (guint i = 0; i < count; i++)
    {
      structs[i] = i < FIRST_PAYLOAD ? headers[i]
                                     : g_array_index (schema->events, MsCtfEvent, i - FIRST_PAYLOAD).payload;
      structs[i].fields = g_memdup2 (structs[i].fields, structs[i].n_fields * sizeof (MsCtfField));
    }
  for (guint id = 0; id < N_SMALL_IDS; id++)
    self.event_of[id] = ms_id_map_lookup (&schema->event_of, id);

  gboolean ok = visit_packets (&self, visit, data, totals, error);

  for (guint i = 0; i < count; i++)
    g_free (structs[i].fields);
  g_free (self.buffer);
  return ok;
}
