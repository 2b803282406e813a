/* What a Cerebras ELF says: its functions, its tiles and its instruction set. */

#pragma once

#include "model/core/ms-id-map.h"
#include "model/core/ms-string-pool.h"

typedef struct
{
  guint64 start, size; /* bytes */
  guint32 name;
} MsSymbol;

typedef struct
{
  char *path;
  char *name;                      /* its path from the bin root, for people */
  guint generation;                /* 2 or 3, of the wafer-scale engine */
  GArray *functions;               /* MsSymbol, by start */
  GArray *rectangles;              /* guint64, all different: the first tile << 40 | height << 20 | width */
  guint32 grid_width, grid_height; /* 0 without a note */
} MsProgram;

MsProgram *ms_program_read (const char *path, MsStringPool *names, GError **error);
void ms_program_free (MsProgram *self);

/* Returns the last function that starts at or before @address, or NULL. */
const MsSymbol *ms_program_seek (const MsProgram *self, guint64 address);

static inline gboolean
ms_program_is_return (const MsProgram *self, guint32 encoding)
{
  return self->generation == 2 ? (encoding & 0xffff) == 0x7c6f : encoding == 0x6d8003c0;
}

static inline gboolean
ms_program_is_indirect_jump (const MsProgram *self, guint32 encoding)
{
  return (self->generation == 2 ? (encoding & 0x87ff) == 0x046f : (encoding & 0xfffffc3f) == 0x6d800000)
         && !ms_program_is_return (self, encoding);
}

/* Runs the disassembler @objdump. Returns the text of each instruction, by its address as a guint64 *. */
GHashTable *ms_program_disassemble (const MsProgram *self, const char *objdump, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsProgram, ms_program_free)
