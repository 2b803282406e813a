#include "model/core/ms-string-pool.h"

#include "model/core/ms-id-map.h"

typedef struct
{
  const char *text;
  guint32 length, hash;
} Entry;

struct MsStringPool
{
  GStringChunk *chunk;
  GArray *entries;
  guint32 *slots; /* open addressing over ids */
  gsize capacity;
};

MsStringPool *
ms_string_pool_new (void)
{
  MsStringPool *self = g_new (MsStringPool, 1);

  self->chunk = g_string_chunk_new (1 << 14);
  self->entries = ms_array_new (Entry);
  self->capacity = 64;
  self->slots = ms_indexes_new (self->capacity);
  return self;
}

void
ms_string_pool_free (MsStringPool *self)
{
  g_string_chunk_free (self->chunk);
  g_array_unref (self->entries);
  g_free (self->slots);
  g_free (self);
}

static inline guint64
load_word (const guchar *bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT64_FROM_LE (word);
}

guint64
ms_hash_bytes (gconstpointer bytes, gsize length)
{
  const guchar *at = bytes;
  guint64 hash = length, tail = 0;

  if (length < 8)
    {
      for (gsize i = 0; i < length; i++)
        tail = tail << 8 | at[i];
      return ms_hash_mix (tail << 3 | length);
    }
  for (gsize i = 0; i + 8 < length; i += 8)
    {
      hash = (hash ^ load_word (at + i)) * 0x9e3779b97f4a7c15u;
      hash ^= hash >> 29;
    }
  return ms_hash_mix (hash ^ load_word (at + length - 8));
}

static inline guint32 *
probe (const MsStringPool *self, const Entry *wanted)
{
  gsize mask = self->capacity - 1;

  for (gsize at = wanted->hash & mask;; at = (at + 1) & mask)
    {
      if (self->slots[at] == MS_NONE)
        return &self->slots[at];

      const Entry *entry = &g_array_index (self->entries, Entry, self->slots[at]);

      if (entry->hash == wanted->hash && entry->length == wanted->length
          && memcmp (entry->text, wanted->text, entry->length) == 0)
        return &self->slots[at];
    }
}

static inline Entry
make_entry (gconstpointer bytes, gsize length)
{
  return (Entry){ length > 0 ? bytes : "", (guint32) length, (guint32) ms_hash_bytes (bytes, length) };
}

static guint32
insert (MsStringPool *self, guint32 *slot, Entry entry)
{
  guint32 id = self->entries->len;

  entry.text = g_string_chunk_insert_len (self->chunk, entry.text, entry.length);
  g_array_append_val (self->entries, entry);
  *slot = id;
  if ((gsize) id * 2 >= self->capacity)
    {
      g_free (self->slots);
      self->capacity *= 2;
      self->slots = ms_indexes_new (self->capacity);
      for (guint32 i = 0; i <= id; i++)
        *probe (self, &g_array_index (self->entries, Entry, i)) = i;
    }
  return id;
}

guint32
ms_string_pool_intern_bytes (MsStringPool *self, gconstpointer bytes, gsize length)
{
  Entry entry = make_entry (bytes, length);
  guint32 *slot = probe (self, &entry);

  return *slot != MS_NONE ? *slot : insert (self, slot, entry);
}

guint32
ms_string_pool_intern (MsStringPool *self, const char *text, gssize length)
{
  Entry entry = make_entry (text, length < 0 ? strlen (text) : (gsize) length);
  guint32 *slot = probe (self, &entry);

  if (*slot != MS_NONE)
    return *slot;
  if (g_utf8_validate_len (entry.text, entry.length, NULL))
    return insert (self, slot, entry);

  g_autofree char *valid = g_utf8_make_valid (entry.text, entry.length);

  return ms_string_pool_intern_bytes (self, valid, strlen (valid));
}

guint32
ms_string_pool_find (const MsStringPool *self, const char *text)
{
  Entry entry = make_entry (text, strlen (text));

  return *probe (self, &entry);
}

const char *
ms_string_pool_get (const MsStringPool *self, guint32 id)
{
  return g_array_index (self->entries, Entry, id).text;
}

gsize
ms_string_pool_get_length (const MsStringPool *self, guint32 id)
{
  return g_array_index (self->entries, Entry, id).length;
}

guint32
ms_string_pool_get_count (const MsStringPool *self)
{
  return self->entries->len;
}
