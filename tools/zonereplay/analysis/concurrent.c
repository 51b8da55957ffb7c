#include "zonereplay/analysis/concurrent.h"

#include <pthread.h>

typedef struct helper_job {
    analysis_part *part;
    void *context;
    bool ok;
    failure why;
} helper_job;

static void *run_job(void *context)
{
    helper_job *job = context;
    job->ok = job->part(job->context, &job->why);
    return NULL;
}

bool run_concurrently(analysis_part *first, analysis_part *second, void *context, failure *why)
{
    helper_job job = {second, .context = context};
    pthread_t helper;
    if (pthread_create(&helper, NULL, run_job, &job) != 0) {
        return first(context, why) && second(context, why);
    }
    const bool ok = first(context, why);
    pthread_join(helper, NULL);
    if (ok && !job.ok) {
        *why = job.why;
    }
    return ok && job.ok;
}
