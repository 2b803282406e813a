#include "model/core/ms-id-map.h"

void
ms_id_map_clear (MsIdMap *self)
{
  g_free (self->slots);
  *self = (MsIdMap){ 0 };
}

void
ms_id_map_reserve (MsIdMap *self, gsize count)
{
  MsIdMap grown = { .capacity = 16, .len = self->len };

  while (count * 3 > grown.capacity * 2)
    grown.capacity *= 2;
  if (grown.capacity <= self->capacity)
    return;

  grown.slots = memset (g_new (MsIdMapSlot, grown.capacity), 0xff, grown.capacity * sizeof (MsIdMapSlot));
  for (gsize i = 0; i < self->capacity; i++)
    if (self->slots[i].value != MS_NONE)
      *ms_id_map_probe (&grown, self->slots[i].key) = self->slots[i];
  g_free (self->slots);
  *self = grown;
}
