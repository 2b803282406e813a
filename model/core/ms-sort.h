/* Linear-time ordering and grouping of indexes. */

#pragma once

#include "model/core/ms-base.h"

typedef struct __attribute__ ((packed, aligned (4)))
{
  guint64 key;
  guint32 index;
} MsKeyed;

/* Sorts by ascending key. It is stable, so several keys are sorted by the least significant first. */
void ms_sort_keyed (MsKeyed *items, gsize count);

/* A stable sort by comparison, which is quickest where the indexes are in order already. */
void ms_sort_indexes (guint32 *indexes, guint32 count, GCompareDataFunc compare, gconstpointer data);

/* Keys that order as their signed or real values do. */
static inline guint64
ms_signed_key (gint64 value)
{
  return (guint64) value ^ (G_GUINT64_CONSTANT (1) << 63);
}

static inline guint64
ms_real_key (double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | G_GUINT64_CONSTANT (1) << 63;
}

/* Where a percentile is among @count sorted values, which must be some. There is no interpolation. */
static inline guint32
ms_percentile_index (guint32 count, guint percent)
{
  return (guint32) MIN ((guint64) count * percent / 100, count - 1);
}

/* Indexes grouped by a small key, ascending within each bucket: the adjacency lists of every graph here. */
typedef struct
{
  guint32 *offsets; /* bucket b is items[offsets[b]] up to items[offsets[b + 1]] */
  guint32 *items;
} MsBuckets;

/* Puts each index i below @count in the bucket named @stride * i bytes after @keys; MS_NONE leaves it out. */
void ms_buckets_init (MsBuckets *self, guint32 n_buckets, gconstpointer keys, gsize stride, guint32 count);
void ms_buckets_clear (MsBuckets *self);

/* The same over the guint32 member @field of an array of structs. */
#define ms_buckets_init_by(self, n_buckets, Type, structs, field, count)                                  \
  ms_buckets_init ((self), (n_buckets),                                                                   \
                   (count) > 0 ? (const char *) (structs) + offsetof (Type, field) : NULL, sizeof (Type), \
                   (count))

static inline guint32
ms_buckets_size (const MsBuckets *self, guint32 bucket)
{
  return self->offsets[bucket + 1] - self->offsets[bucket];
}

static inline guint32 *
ms_buckets_get (const MsBuckets *self, guint32 bucket)
{
  return self->items + self->offsets[bucket];
}

/* Runs the statement that follows with @item set to each index in @bucket. */
#define MS_BUCKET_FOREACH(item, buckets, bucket)                                                            \
  for (guint32 item, item##_at = (buckets)->offsets[bucket], item##_end = (buckets)->offsets[(bucket) + 1]; \
       item##_at < item##_end && ((item) = (buckets)->items[item##_at], TRUE); item##_at++)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsBuckets, ms_buckets_clear)
