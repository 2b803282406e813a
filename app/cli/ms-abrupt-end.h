/* What happens when the program cannot return from main(). */

#pragma once

/* So that a file that is interrupted, or outgrows the limit on its size, leaves nothing. One at a time. */
void ms_remove_on_abrupt_end (const char *path);

/* In place of GLib's abort. */
void ms_exit_when_out_of_memory (int status);
