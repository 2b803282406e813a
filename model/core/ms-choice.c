#include "model/core/ms-choice.h"

MsChoice *
ms_choices_add (GPtrArray *choices, const char *title, const MsOption *option)
{
  MsChoice *self = g_new (MsChoice, 1);

  *self = (MsChoice){ g_strdup (title), option, g_ptr_array_new_null_terminated (1, g_free, TRUE),
                      g_ptr_array_new_with_free_func (g_free), MS_NONE };
  g_ptr_array_add (choices, self);
  return self;
}

void
ms_choice_add (MsChoice *self, const char *label, const char *value, gboolean is_chosen)
{
  if (is_chosen)
    self->chosen = self->values->len;
  g_ptr_array_add (self->labels, g_utf8_make_valid (label, -1));
  g_ptr_array_add (self->values, g_strdup (value));
}

void
ms_choice_free (MsChoice *self)
{
  g_ptr_array_unref (self->labels);
  g_ptr_array_unref (self->values);
  g_free (self->title);
  g_free (self);
}

void
ms_choice_apply (const MsChoice *self, guint index, MsOptions *options)
{
  if (self->option->type == MS_OPTION_REPEATED)
    ms_options_add (options, self->option, self->values->pdata[index]);
  else
    ms_options_set (options, self->option, self->values->pdata[index], NULL);
}
