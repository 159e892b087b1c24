/* What a job tells its observer besides progress. */
#ifndef SW_JOB_NOTICES_H
#define SW_JOB_NOTICES_H

#include "job/job.h"

/* Once the lane's head has been learned from. */
void sw_tell_of_lane(const sw_job *job);

/* Once the job has succeeded. */
void sw_tell_outcome(sw_job *job);

#endif
