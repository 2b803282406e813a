/* A hash table from any 64-bit key to an index. A zeroed MsIdMap is empty. */

#pragma once

#include "model/core/ms-base.h"

typedef struct __attribute__ ((packed, aligned (4)))
{
  guint64 key;
  guint32 value; /* MS_NONE in a free slot */
} MsIdMapSlot;

typedef struct
{
  MsIdMapSlot *slots;
  gsize capacity; /* 0 or a power of two */
  guint32 len;
} MsIdMap;

void ms_id_map_clear (MsIdMap *self);

/* Makes room for @count keys in all. */
void ms_id_map_reserve (MsIdMap *self, gsize count);

static inline guint64
ms_hash_mix (guint64 bits)
{
  bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15u;
  bits = (bits ^ (bits >> 29)) * 0xbf58476d1ce4e5b9u;
  return bits ^ (bits >> 32);
}

static inline MsIdMapSlot *
ms_id_map_probe (const MsIdMap *self, guint64 key)
{
  gsize mask = self->capacity - 1, at = ms_hash_mix (key) & mask;

  while (self->slots[at].value != MS_NONE && self->slots[at].key != key)
    at = (at + 1) & mask;
  return &self->slots[at];
}

/* Returns MS_NONE for a key that is absent. */
static inline guint32
ms_id_map_lookup (const MsIdMap *self, guint64 key)
{
  return self->len == 0 ? MS_NONE : ms_id_map_probe (self, key)->value;
}

/* Returns the value of @key, after setting it to @value if the key was absent. */
static inline guint32
ms_id_map_add (MsIdMap *self, guint64 key, guint32 value)
{
  if (G_UNLIKELY (((gsize) self->len + 1) * 3 > self->capacity * 2))
    ms_id_map_reserve (self, (gsize) self->len + 1);

  MsIdMapSlot *slot = ms_id_map_probe (self, key);

  if (slot->value == MS_NONE)
    {
      *slot = (MsIdMapSlot){ key, value };
      self->len++;
    }
  return slot->value;
}

/* Numbers keys from 0 in the order in which they are first seen. */
static inline guint32
ms_id_map_number (MsIdMap *self, guint64 key)
{
  return ms_id_map_add (self, key, self->len);
}

static inline guint64
ms_pair_key (guint32 high, guint32 low)
{
  return (guint64) high << 32 | low;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsIdMap, ms_id_map_clear)
