/* Takes the place of highctidh's steps_untuned.c, as the file that its own tuner writes does. The benchmark fills
 * the table with the fastest baby and giant steps on this CPU. */

#include "steps.h"

#define DEGREES 4096

/* For each degree: whether it is tuned, the baby steps and the giant steps. */
long long tuned_steps[DEGREES][3];

int steps_guess(long long *bs, long long *gs, long long l)
{
  if (l >= DEGREES || !tuned_steps[l][0]) return 0;
  *bs = tuned_steps[l][1];
  *gs = tuned_steps[l][2];
  return 1;
}
