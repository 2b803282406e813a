#include "model/formats/cerebras/ms-program.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#define LEAST_FUNCTION_SIZE 4
#define GRID_NOTE_TYPE 1

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE (((const MsSymbol *) a)->start, ((const MsSymbol *) b)->start);
}

static void
read_functions (MsProgram *self, Elf *elf, Elf_Data *data, gsize string_table, MsStringPool *names)
{
  GElf_Sym symbol;

  for (int i = 0; gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      const char *name = elf_strptr (elf, string_table, symbol.st_name);

      if (GELF_ST_TYPE (symbol.st_info) == STT_FUNC && symbol.st_size >= LEAST_FUNCTION_SIZE && name != NULL
          && strstr (name, "task_table.nops") == NULL)
        *ms_array_push (self->functions, MsSymbol) =
            (MsSymbol){ symbol.st_value, symbol.st_size, ms_string_pool_intern (names, name, -1) };
    }
  g_array_sort (self->functions, compare_starts);
}

static void
read_note (MsProgram *self, Elf_Data *data)
{
  static const char owner[] = "Cerebras";
  GElf_Nhdr note;
  gsize name, content;
  guint32 size[2];

  if (gelf_getnote (data, 0, &note, &name, &content) == 0 || note.n_type != GRID_NOTE_TYPE
      || note.n_descsz < sizeof size || note.n_namesz < strlen (owner)
      || memcmp ((const char *) data->d_buf + name, owner, strlen (owner)) != 0)
    return;
  memcpy (size, (const char *) data->d_buf + content, sizeof size);
  self->grid_width = GUINT32_FROM_LE (size[0]);
  self->grid_height = GUINT32_FROM_LE (size[1]);
}

static gboolean
read_elf (MsProgram *self, Elf *elf, MsStringPool *names, GError **error)
{
  g_auto (MsIdMap) seen = { 0 };
  GElf_Ehdr header;
  GElf_Phdr segment;
  GElf_Shdr about;
  gsize n_sections;

  if (elf == NULL || gelf_getehdr (elf, &header) == NULL || header.e_ident[EI_CLASS] != ELFCLASS64
      || header.e_ident[EI_DATA] != ELFDATA2LSB || elf_getshdrnum (elf, &n_sections) < 0
      || n_sections < header.e_shnum)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: it is not a whole little-endian ELF64 file"),
                    self->path);
  if (header.e_flags != 1 && header.e_flags != 2)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: its e_flags is %u; only 1 (WSE-2) and 2 (WSE-3) can be read"), self->path,
                    header.e_flags);
  self->generation = header.e_flags + 1;
  for (int i = 0; gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && ms_id_map_number (&seen, segment.p_paddr) == self->rectangles->len)
      *ms_array_push (self->rectangles, guint64) = segment.p_paddr;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    {
      if (gelf_getshdr (section, &about) == NULL
          || (about.sh_type != SHT_SYMTAB && about.sh_type != SHT_NOTE))
        continue;

      Elf_Data *data = elf_getdata (section, NULL);

      if (about.sh_type == SHT_NOTE)
        read_note (self, data);
      else if (data == NULL)
        return ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: its symbol table cannot be read"), self->path);
      else if (self->functions->len == 0)
        read_functions (self, elf, data, about.sh_link, names);
    }
  return TRUE;
}

MsProgram *
ms_program_read (const char *path, MsStringPool *names, GError **error)
{
  int file = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

  if (file < 0)
    {
      int code = errno;

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", path, g_strerror (code));
      return NULL;
    }
  elf_version (EV_CURRENT);

  g_autoptr (MsProgram) self = g_new (MsProgram, 1);
  Elf *elf = elf_begin (file, ELF_C_READ, NULL);

  *self = (MsProgram){ g_strdup (path), .functions = ms_array_new (MsSymbol),
                       .rectangles = ms_array_new (guint64) };

  gboolean ok = read_elf (self, elf, names, error);

  elf_end (elf);
  close (file);
  return ok ? g_steal_pointer (&self) : NULL;
}

void
ms_program_free (MsProgram *self)
{
  g_array_unref (self->functions);
  g_array_unref (self->rectangles);
  g_free (self->path);
  g_free (self->name);
  g_free (self);
}

const MsSymbol *
ms_program_seek (const MsProgram *self, guint64 address)
{
  const MsSymbol *first = (const MsSymbol *) self->functions->data;

  if (self->functions->len == 0 || first->start > address)
    return NULL;
  for (guint count = self->functions->len; count > 1; count -= count / 2)
    first += first[count / 2].start <= address ? count / 2 : 0;
  return first;
}
