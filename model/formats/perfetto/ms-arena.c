#include "model/formats/perfetto/ms-packets.h"

#define BLOCK_SIZE (4 << 20)
#define CACHE_LINE 128
#define ALIGNMENT sizeof (guint64)
#define MAX_BYTES (512u << 20)

static void *
allocate (void *data, size_t size)
{
  MsArena *self = data;

  size = (size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
  if (G_UNLIKELY (size > self->room))
    {
      gsize block_size = MAX (size, BLOCK_SIZE);

      if (block_size > MAX_BYTES - self->n_extra_bytes)
        {
          self->is_exhausted = TRUE;
          return NULL;
        }
      self->n_extra_bytes += block_size;
      self->room = block_size;
      self->next = g_malloc (block_size);
      g_ptr_array_add (self->blocks, self->next);
    }
  self->room -= size;
  self->next += size;
  return self->next - size;
}

static void
release (void *data, void *memory)
{
}

MsArena *
ms_arena_new (void)
{
  /* Arenas that different threads fill must not share a cache line. */
  MsArena *self = g_aligned_alloc0 (1, CACHE_LINE, CACHE_LINE);

  G_STATIC_ASSERT (sizeof *self <= CACHE_LINE);

  self->allocator = (ProtobufCAllocator){ allocate, release, self };
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->blocks, g_malloc (BLOCK_SIZE));
  ms_arena_reset (self);
  return self;
}

void
ms_arena_free (MsArena *self)
{
  g_ptr_array_unref (self->blocks);
  g_aligned_free (self);
}

gboolean
ms_arena_is_nearly_full (const MsArena *self)
{
  return self->n_extra_bytes > 0 || self->room < BLOCK_SIZE / 16;
}

void
ms_arena_reset (MsArena *self)
{
  if (self->blocks->len > 1)
    g_ptr_array_set_size (self->blocks, 1);
  self->next = self->blocks->pdata[0];
  self->room = BLOCK_SIZE;
  self->n_extra_bytes = 0;
  self->is_exhausted = FALSE;
}
